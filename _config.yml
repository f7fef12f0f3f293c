title: From a Die Roll to Hierarchical Softmax
author: the catlib-book authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", benchmarks, docs, node_modules, src, tests, tools]

execute:
  execute_notebooks: "off"  # the stored outputs are the book; `make test` proves them

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx_exercise, catlib_book._site]
  config:
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none  # the docstrings give the types, in words
    default_role: py:obj
    napoleon_use_ivar: true
    strip_signature_backslash: true  # or coef_ loses its underscore
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_copy_source: false
    html_context:
      default_mode: auto
    html_theme_options:
      article_header_end: [languages.html, article-header-buttons.html]
      home_page_in_toc: true
      navbar_persistent: []  # otherwise a hidden second header takes over the menu button
      use_download_button: false  # the link under each title also works from file://
      search_bar_text: Search this book
