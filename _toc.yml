format: jb-book
root: book/index
parts:
  - chapters:
      - file: book/study
      - file: book/progress
      - file: book/review
  - caption: Part I. Counting outcomes
    numbered: 1
    chapters:
      - file: book/01-categorical
      - file: book/02-one-hot
      - file: book/03-multinomial
  - caption: Part II. From scores to probabilities
    numbered: 1
    chapters:
      - file: book/04-softmax
      - file: book/05-logistic-regression
      - file: book/06-log-sum-exp
  - chapters:
      - file: book/projects/project-1-classifier
  - caption: Part III. Large vocabularies
    numbered: 1
    chapters:
      - file: book/07-hierarchical-softmax
      - file: book/08-huffman
      - file: book/09-word2vec
      - file: book/10-choosing-a-tree
  - chapters:
      - file: book/projects/project-2-word2vec
  - caption: Part IV. In today's models
    numbered: 1
    chapters:
      - file: book/11-sampling
      - file: book/12-calibration
      - file: book/13-online-softmax
  - caption: Part V. A model of your own
    numbered: 1
    chapters:
      - file: book/14-language-model
      - file: book/15-pytorch
  - chapters:
      - file: book/projects/project-3-text-generator
  - caption: Part VI. A real model
    numbered: 1
    chapters:
      - file: book/16-attention
      - file: book/17-logprobs
  - chapters:
      - file: book/projects/project-4-gpt
  - caption: Reference
    chapters:
      - file: book/reference/symptoms
      - file: book/reference/calculus
      - file: book/reference/formulas
      - file: book/reference/glossary
      - file: book/reference/notation
      - file: book/reference/api
      - file: book/reference/bibliography
      - file: book/reference/instructors
  - caption: Solutions
    chapters:
      - file: book/solutions/01-categorical
      - file: book/solutions/02-one-hot
      - file: book/solutions/03-multinomial
      - file: book/solutions/04-softmax
      - file: book/solutions/05-logistic-regression
      - file: book/solutions/06-log-sum-exp
      - file: book/solutions/project-1-classifier
      - file: book/solutions/07-hierarchical-softmax
      - file: book/solutions/08-huffman
      - file: book/solutions/09-word2vec
      - file: book/solutions/10-choosing-a-tree
      - file: book/solutions/project-2-word2vec
      - file: book/solutions/11-sampling
      - file: book/solutions/12-calibration
      - file: book/solutions/13-online-softmax
      - file: book/solutions/14-language-model
      - file: book/solutions/15-pytorch
      - file: book/solutions/project-3-text-generator
      - file: book/solutions/16-attention
      - file: book/solutions/17-logprobs
      - file: book/solutions/project-4-gpt
