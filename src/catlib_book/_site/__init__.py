"""A Sphinx extension that makes the built book work from a folder, with no network."""

import gc
import os
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from catlib_book._course.contents import package_files
from catlib_book._languages import ENGLISH
from catlib_book._site import (
    anchors,
    api_links,
    bibliography,
    captions,
    course_package,
    docstrings,
    doctrees,
    download,
    editions,
    folds,
    front,
    lessons,
    mathjax,
    modules,
    notices,
    paper,
    progress,
    roles,
    search,
    symptoms,
    translation,
    typography,
)
from catlib_book._site.answers import cells, runtime


def setup(app: Sphinx) -> dict[str, bool]:
    gc.set_threshold(200_000)  # at the usual 700, much of the time goes on collecting
    app.setup_extension("catlib_book._site.answers")
    app.add_config_value("catlib_repository", os.environ.get("CATLIB_REPOSITORY", ""), "env")
    app.connect("config-inited", _add_templates)
    app.connect("config-inited", _choose_edition, priority=900)
    app.connect("builder-inited", _copy_static_files)
    app.connect("env-before-read-docs", progress.show_bar)
    app.connect("config-inited", mathjax.use_local_copy)
    app.connect("config-inited", mathjax.skip_formulas_when_tabbing)
    app.connect("autodoc-process-docstring", docstrings.keep_norm_bars)
    app.connect("autodoc-process-signature", docstrings.keep_first_parameter)
    app.add_directive("exercise", anchors.Exercise, override=True)
    app.connect("source-read", bibliography.gather_reading)
    app.connect("source-read", symptoms.list_questions)
    app.connect("source-read", course_package.explain_installation)
    app.connect("source-read", front.fill_in)
    app.connect("source-read", notices.link_from_credits)
    app.connect("doctree-read", roles.stamp_parts, priority=100)
    app.connect("doctree-read", anchors.follow_headings)
    app.connect("doctree-read", captions.attach_captions)
    app.connect("doctree-read", paper.mark_frames)
    app.connect("doctree-read", api_links.link_mentions)
    app.connect("doctree-read", api_links.list_names_used)
    app.connect("doctree-read", lessons.depend_on_chapters)
    app.connect("doctree-read", mathjax.load_for_review)
    app.connect("doctree-read", typography.mark_optional_lines)
    app.connect("doctree-read", typography.keep_signs_attached)
    app.connect("doctree-read", search.anchor_passages)
    app.add_post_transform(lessons.LinkToLessons)
    app.add_post_transform(folds.Fold)
    app.connect("html-page-context", doctrees.write_data, priority=100)
    app.connect("html-page-context", front.say_how_long, priority=400)
    app.connect("html-page-context", typography.let_long_code_break)
    app.connect("html-page-context", download.offer_notebook)
    app.connect("html-page-context", paper.leave_room_for_link)
    app.connect("html-page-context", paper.number_page)
    app.connect("html-page-context", _drop_thebe)
    app.connect("html-page-context", editions.offer_switch)
    app.connect("html-page-context", search.add_index)
    for sheet in (
        "book.css",
        "folds.css",
        "front.css",
        "paper.css",
        "scrolling.css",
        "search/search.css",
    ):
        app.add_css_file(sheet, priority=900)
    app.add_js_file("start.js", loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _choose_edition(app: Sphinx, config: Config) -> None:
    """The English build writes what the editions share, and starts theirs."""
    if config.language != ENGLISH:
        app.connect("builder-inited", cells.try_cells)
        return translation.connect(app, config)
    app.connect("builder-inited", runtime.copy_into_site)
    app.connect("builder-inited", _try_cells_and_translate)
    app.connect("build-finished", mathjax.copy_into_site)
    app.connect("build-finished", course_package.pack_into_site)
    app.connect("build-finished", notices.write_into_site)
    app.connect("build-finished", paper.keep_link, priority=700)


def _try_cells_and_translate(app: Sphinx) -> None:
    if trying := cells.try_cells(app):
        editions.build_after(app, trying.result)


def _copy_static_files(app: Sphinx) -> None:
    """Sphinx's `html_static_path` would publish whatever lies in the folder."""
    static, ours = Path(app.outdir, "_static"), package_files("catlib_book/_site/static")
    files = {name.partition("/static/")[2]: path for name, path in ours.items()}
    for name, path in files.items():
        (static / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, static / name)
    # The answer boxes need a server in any case.
    scripts = [name for name in files if name.endswith(".js") and not name.startswith("answers/")]
    modules.write_import_map(static, scripts)
    Path(app.outdir, ".nojekyll").touch()  # or GitHub Pages drops the folders that begin with _


def _add_templates(app: Sphinx, config: Config) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).with_name("templates"))]


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Jupyter Book always loads Thebe, whose set-up script is emitted twice and then throws."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes.get('body', '')}"
    ]
