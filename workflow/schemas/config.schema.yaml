$schema: http://json-schema.org/draft-07/schema
description: A study's config. config/README.md explains each key.
type: object
additionalProperties: false
properties:
  study: {type: string}
  name: {type: string}
  datasets: &some_names {type: array, minItems: 1, items: {type: string}}
  methods: *some_names
  mirror: {type: [string, "null"]}
  offline: {type: boolean}
  data_folder: {type: string, minLength: 1}
  finished_only: {type: boolean}
  reuse: {type: [string, array, "null"], items: {type: string}}
  publish_to: {type: string, minLength: 1}
  fill_holes: {type: boolean}
  threads: &count {type: integer, minimum: 1}
  seed: &seed {type: integer, minimum: 0}
  folds: &folds {type: integer, minimum: 2}
  repeats: *count
  large_folds: {type: object, additionalProperties: *count}
  label_noise: &noise {type: number, minimum: 0, maximum: 1}
  stratified: {type: boolean}
  drop_unlabelled: {type: boolean}
  evaluations:
    type: object
    additionalProperties: false
    properties: {knn: *count, local_k: *count, trees: *count}
  base_learner:
    type: [object, "null"]
    additionalProperties: false
    required: [class]
    properties:
      class: &import_path {type: string, pattern: '^\w+(\.\w+)+$'}
      args: &settings
        type: object
        additionalProperties: {type: [integer, number, boolean, "null", string, array, object]}
  settings:
    type: object
    additionalProperties: *settings
  own_datasets:
    type: object
    additionalProperties:
      type: object
      required: [path]
      properties:
        path: {type: string}
        # `load` checks its options. These are the ones that `--config` would hand over as text.
        labels: &count_or_names {type: [integer, string, array, "null"]}
        features: *count_or_names
        skip_lines: {type: integer}
        header: {type: boolean}
        quotes: {type: [boolean, "null"]}
        row_names: {type: boolean}
        zero_based: {type: [boolean, string, "null"]}
  own_methods:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        class: *import_path
        args: *settings
        reducer: {type: string}
        keep: &share {type: number, exclusiveMinimum: 0, maximum: 1}
        classifier: {type: string}
        label: {type: string}
        citation: {type: string}
        version: *count
        tune:
          type: object
          additionalProperties:
            type: array
            minItems: 1
            items: {type: [integer, number, boolean, "null", string, array, object]}
        kind: {enum: [classifier, row-selector, feature-selector, ranker]}
  small_datasets: &names {type: array, items: {type: string}}
  development_datasets: *names
  ranking:
    type: object
    additionalProperties: false
    properties:
      datasets: *names
      holdout_datasets: *names
      holdout_repeats: *count
      percents:
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: [integer, number], exclusiveMinimum: 0, maximum: 100}
  curves:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [methods, parameter, values, split, datasets]
      properties:
        methods: *names
        settings: *settings
        parameter: {type: string}
        values: {type: array, minItems: 1, uniqueItems: true, items: {type: [integer, number]}}
        split: {enum: [inner, cv]}
        folds: *count
        datasets: *names
  grid:
    type: object
    additionalProperties: false
    properties:
      datasets: *names
      reducers: *names
      inexact: *names
      also_large: *names
      classifiers: *names
      keep: &sizes
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: number, exclusiveMinimum: 0, maximum: 1}
      narrow:
        type: object
        additionalProperties: false
        properties: {reducers: *names, classifiers: *names, keep: *sizes}
      large_folds: *count
      evaluations: *count
  readings:
    type: object
    additionalProperties: false
    properties:
      datasets: *names
      methods: *names
      folds: *count
      evaluations: *count
      changes:
        type: object
        propertyNames: {not: {const: default}}
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            label: {type: string}
            settings: {type: object, additionalProperties: *settings}
            drop_unlabelled: {type: boolean}
            datasets: *names
  experiments:
    type: object
    propertyNames:
      pattern: '^[A-Za-z][\w-]*$'
      not:
        enum: [all, scores, curves, grid, readings, printed, reference, publish, ranking_scores, points, entries, datasets, labels, fitness, selections]
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        <<: &options
          method: {type: string}
          classifier: {type: string}
          keep: *share
          random_like: {type: boolean}
          in_bytes: {type: boolean}
          settings: *settings
          settings_of: {type: object, additionalProperties: *settings}
          evaluations: *count
          datasets: *names
          split: {enum: [cv, holdout, inner]}
          folds: *folds
          repeats: *count
          seed: *seed
          stratified: {type: boolean}
          drop_unlabelled: {type: boolean}
          label_noise: *noise
          first_folds: *count
          large_folds: *count
          also_large: *names
        axes:
          type: object
          propertyNames: {not: {enum: [dataset, fold]}}
          additionalProperties:
            type: [array, object]
            minItems: 1
            uniqueItems: true
            items: {type: [integer, number, boolean, "null", string]}
            additionalProperties: {type: [object, "null"], additionalProperties: false, properties: *options}
