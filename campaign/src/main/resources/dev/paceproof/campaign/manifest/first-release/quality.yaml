# yaml-language-server: $schema=../schema/suite.schema.json
# Small tasks, to tell whether a candidate does as well as its baseline. They rank no models.
# The tasks and their answers are model-written.
kind: quality
tasks:
  - id: add
    category: arithmetic
    instances: 3
    vars: {a: {between: [2, 40]}, b: {between: [2, 40]}, answer: {sum: [a, b]}}
    prompt: What is {{a}} + {{b}}? Reply with the number only.
    expect: &last_number {pattern: '(?<![\d.-]){{answer}}(?!\d)\D*$'}
  - id: subtract
    category: arithmetic
    instances: 3
    vars: {a: {between: [50, 99]}, b: {between: [2, 49]}, answer: {difference: [a, b]}}
    prompt: What is {{a}} - {{b}}? Reply with the number only.
    expect: *last_number
  - id: multiply
    category: arithmetic
    instances: 3
    vars: {a: {between: [3, 12]}, b: {between: [3, 19]}, answer: {product: [a, b]}}
    prompt: What is {{a}} * {{b}}? Reply with the number only.
    expect: *last_number
  - id: crates
    category: arithmetic
    instances: 3
    vars:
      crates: {between: [3, 9]}
      each: {between: [4, 12]}
      loose: {between: [1, 9]}
      packed: {product: [crates, each]}
      answer: {sum: [packed, loose]}
    prompt: >-
      {{crates}} crates hold {{each}} melons each, and {{loose}} more melons lie beside them.
      How many melons are there? Reply with the number only.
    expect: *last_number

  - id: largest
    category: logic
    instances: 3
    vars:
      a: {between: [10, 999]}
      b: {between: [10, 999]}
      c: {between: [10, 999]}
      answer: {largest: [a, b, c]}
    prompt: Which is the largest of {{a}}, {{b}} and {{c}}? Reply with that number only.
    expect: *last_number
  - id: next_term
    category: logic
    instances: 3
    vars:
      a: {between: [1, 20]}
      step: {between: [2, 9]}
      b: {sum: [a, step]}
      c: {sum: [b, step]}
      d: {sum: [c, step]}
      answer: {sum: [d, step]}
    prompt: "Which number comes next: {{a}}, {{b}}, {{c}}, {{d}}? Reply with that number only."
    expect: *last_number
  - id: heaviest
    category: logic
    instances: 3
    vars:
      first: {one_of: [anvil, barrel, chest, drum]}
      second: {one_of: [kettle, ladder, mirror]}
      third: {one_of: [saddle, trunk, wheel]}
    prompt: >-
      The {{second}} is heavier than the {{third}}. The {{first}} is heavier than the {{second}}.
      Which of the three is heaviest? Reply with one word.
    expect: {pattern: '(?i)^\W*(the )?{{first}}\b'}
  - id: syllogism
    category: logic
    vars: {kind: {one_of: [blicks, dorps, fendles]}}
    cases:
      - {rule: All, answer: "yes"}
      - {rule: "No", answer: "no"}
    prompt: "{{rule}} {{kind}} are green. This thing is one of the {{kind}}. Is it green? Reply yes or no."
    expect: {pattern: '(?i)^\W*{{answer}}\b'}

  - id: capital
    category: facts
    instances: 5
    cases:
      - {country: France, answer: Paris}
      - {country: Japan, answer: Tokyo}
      - {country: Egypt, answer: Cairo}
      - {country: Canada, answer: Ottawa}
      - {country: Kenya, answer: Nairobi}
      - {country: Peru, answer: Lima}
      - {country: Norway, answer: Oslo}
      - {country: Australia, answer: Canberra}
      - {country: Hungary, answer: Budapest}
      - {country: Thailand, answer: Bangkok}
    prompt: What is the capital of {{country}}?
    expect: &names_it {pattern: '(?i)\b{{answer}}\b'}
  - id: science
    category: facts
    instances: 7
    cases:
      - {question: "Which is the largest planet of the solar system?", answer: Jupiter}
      - {question: "Which planet is closest to the Sun?", answer: Mercury}
      - {question: "Which element has the symbol Fe?", answer: iron}
      - {question: "Which element has the symbol Na?", answer: sodium}
      - {question: "Which organ pumps blood through the body?", answer: heart}
      - {question: "Which is the largest ocean?", answer: Pacific}
      - {question: "Which gas makes up most of the air?", answer: nitrogen}
      - {question: "Which is the highest mountain above sea level?", answer: Everest}
      - {question: "Which green pigment do plants use to catch light?", answer: chlorophyll}
      - {question: "On which continent is the Sahara?", answer: Africa}
    prompt: "{{question}} Answer briefly."
    expect: *names_it

  - id: copy
    category: instructions
    instances: 3
    vars: {word: {one_of: [amber, cedar, harbor, meadow, quartz, willow]}, number: {between: [100, 999]}}
    prompt: "Add nothing, and repeat this exactly: {{word}} {{number}}"
    expect: {exact: "{{word}} {{number}}"}
  - id: capitals
    category: instructions
    instances: 3
    cases:
      - {word: river, answer: RIVER}
      - {word: candle, answer: CANDLE}
      - {word: orchard, answer: ORCHARD}
      - {word: winter, answer: WINTER}
      - {word: pebble, answer: PEBBLE}
    prompt: Write the word "{{word}}" in capital letters.
    expect: {pattern: '\b{{answer}}\b'}
  - id: sort
    category: instructions
    instances: 3
    vars:
      a: {between: [40, 69]}
      b: {between: [70, 99]}
      c: {between: [10, 39]}
    prompt: "Sort these numbers from smallest to largest, and reply with them only: {{a}}, {{b}}, {{c}}"
    expect: {pattern: '\b{{c}}\D+{{a}}\D+{{b}}\D*$'}
  - id: extract
    category: instructions
    instances: 3
    vars: {answer: {between: [100, 999]}, gate: {between: [1, 60]}, city: {one_of: [Lisbon, Quito, Hanoi]}}
    prompt: Flight {{answer}} to {{city}} leaves from gate {{gate}}. What is the flight's number? Reply with it only.
    expect: *last_number

  - id: object
    category: structured_output
    instances: 3
    vars: {item: {one_of: [bolt, hinge, rivet, washer]}, count: {between: [2, 99]}}
    prompt: >-
      Reply with only a JSON object whose key "item" holds the text "{{item}}",
      and whose key "count" holds the number {{count}}.
    max_tokens: 40
    expect: {json: {item: "{{item}}", count: "{{count}}"}}
  - id: copy_json
    category: structured_output
    instances: 3
    vars: {x: {between: [1, 99]}, y: {between: [1, 99]}}
    prompt: 'Repeat this JSON exactly: {"x": {{x}}, "y": {{y}}}'
    expect: {json: {x: "{{x}}", y: "{{y}}"}}
  - id: array
    category: structured_output
    instances: 3
    vars: {length: {between: [2, 4]}, things: {one_of: [fruits, birds, metals, trees]}}
    prompt: Reply with only a JSON array of the names of {{length}} {{things}}, as strings.
    max_tokens: 40
    expect:
      schema: {type: array, items: {type: string}, minItems: "{{length}}", maxItems: "{{length}}"}

  - id: weather_tool
    category: tool_use
    instances: 3
    vars: {city: {one_of: [Lima, Oslo, Cairo, Perth, Dublin]}}
    prompt: Use a tool to get the weather in {{city}}.
    max_tokens: 48
    request:
      tools: &tools
        - type: function
          function:
            name: get_weather
            description: Gives the weather in a city.
            parameters: {type: object, properties: {city: {type: string}}, required: [city]}
        - type: function
          function:
            name: set_timer
            description: Starts a timer.
            parameters: {type: object, properties: {minutes: {type: integer}}, required: [minutes]}
    expect: {tool_call: {name: get_weather, arguments: {city: "{{city}}"}}}
  - id: timer_tool
    category: tool_use
    instances: 3
    vars: {minutes: {between: [2, 55]}}
    prompt: Use a tool to set a timer for {{minutes}} minutes.
    max_tokens: 48
    request: {tools: *tools}
    expect: {tool_call: {name: set_timer, arguments: {minutes: "{{minutes}}"}}}

  - id: scale
    category: code
    instances: 2
    vars: {factor: {between: [2, 19]}}
    prompt: Write a Python function scale(x) that returns x * {{factor}}. Reply with the code only.
    max_tokens: 96
    expect: {assertions: "assert scale(1) == {{factor}} and scale(-3) == -3 * {{factor}}"}
  - id: function
    category: code
    cases:
      - id: is_even
        task: is_even(n) that tells whether n is even
        test: assert is_even(4) and is_even(0) and not is_even(7)
      - id: reverse
        task: reverse(text) that returns the text reversed
        test: assert reverse('abc') == 'cba' and reverse('') == ''
      - id: total
        task: total(numbers) that returns the sum of a list
        test: assert total([1, 2, 4]) == 7 and total([]) == 0
      - id: factorial
        task: factorial(n) that returns the factorial of n
        test: assert factorial(0) == 1 and factorial(5) == 120
      - id: count_vowels
        task: count_vowels(text) that counts the letters a, e, i, o and u in a lower-case text
        test: assert count_vowels('paceproof') == 4 and count_vowels('dry') == 0
      - id: clamp
        task: clamp(x, low, high) that limits x to the range from low to high
        test: assert [clamp(x, 0, 5) for x in (-2, 3, 9)] == [0, 3, 5]
    prompt: Write a Python function {{task}}. Reply with the code only.
    max_tokens: 96
    expect: {assertions: "{{test}}"}
