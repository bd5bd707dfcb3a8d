version: "2"
run:
  build-tags: [mage]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [licence, licences]
  exclusions:
    presets: [comments, std-error-handling]
formatters:
  enable: [gofmt]
