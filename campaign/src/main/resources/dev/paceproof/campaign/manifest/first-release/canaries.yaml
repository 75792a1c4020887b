# yaml-language-server: $schema=../schema/suite.schema.json
# Asked again and again, so they are short, and easy enough for a model of 135 million parameters.
kind: canaries
tasks:
  - id: json_canary
    prompt: 'Repeat this JSON exactly: {"sum": 42}'
    skill: true
    max_tokens: 20
    expect: {json: {sum: 42}}
  - id: list_canary
    prompt: "Repeat this list exactly: red, green, blue, yellow"
    skill: true
    max_tokens: 20
    expect: {pattern: '(?i)\bred\W+green\W+blue\W+(and )?yellow\W*$'}
