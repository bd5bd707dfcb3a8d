version: "2"
run:
  build-tags: [mage]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
    staticcheck:
      checks: [all, -QF1008] # naming an embedded field often reads better
    misspell:
      ignore-rules: [licence, licences]
  exclusions:
    presets: [comments, std-error-handling]
formatters:
  enable: [gofmt]
