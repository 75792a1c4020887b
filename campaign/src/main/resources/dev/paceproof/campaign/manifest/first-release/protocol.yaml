# yaml-language-server: $schema=../schema/suite.schema.json
# What clients rely on. A check marked `skill` also needs a model that can do the task.
kind: protocol
tasks:
  - id: streamed_answer
    category: shape
    prompt: &story Write a long story about a lighthouse.
    max_tokens: 12
    expect: {wire: [stream_shape], finish_reason: [length, stop]}
  - id: whole_answer
    category: shape
    prompt: *story
    stream: false
    max_tokens: 12
    expect: {finish_reason: [length, stop]}
  - id: natural_end
    category: shape
    skill: true
    prompt: "Repeat this word exactly: lantern"
    max_tokens: 48
    expect: {finish_reason: stop, absent: '<\|?(im_end|eot_id|endoftext|end_of_turn|/s)\|?>'}

  # Any English text soon holds one of these letters, so this needs no skill.
  - id: stop_string
    category: limits
    prompt: *story
    max_tokens: 24
    request: {stop: [e, a, i, o]}
    expect: {absent: '[eaio]', finish_reason: stop}
  - id: stop_across_tokens
    category: limits
    skill: true
    prompt: "Repeat this list exactly: red, green, blue, yellow"
    max_tokens: 32
    request: {stop: [", blue"]}
    expect: {pattern: 'green\z', finish_reason: stop}
  - id: length_limit
    category: limits
    cases: [{id: one, limit: 1}, {id: nine, limit: 9}]
    prompt: *story
    max_tokens: "{{limit}}"
    expect: {wire: [full_length], finish_reason: length}

  - id: usage_streamed
    category: usage
    prompt: *story
    max_tokens: 24
    expect: {wire: [usage]}
  - id: usage_whole
    category: usage
    prompt: Describe a café in Zürich, in winter.
    stream: false
    max_tokens: 24
    expect: {wire: [usage]}

  - id: recall_across_turns
    category: context
    skill: true
    vars: {code: {between: [1000, 9999]}}
    messages:
      - {role: user, content: "The door code is {{code}}. Please remember it."}
      - {role: assistant, content: I will remember it.}
      - {role: user, content: Thank you. It is a fine day.}
      - {role: assistant, content: It is.}
      - {role: user, content: "What is the door code?"}
    max_tokens: 20
    expect: {pattern: '\b{{code}}\b'}
  - id: needle
    category: context
    skill: true
    vars: {code: {between: [1000, 9999]}}
    cases: [{id: early, at: 10%}, {id: middle, at: 50%}, {id: late, at: 90%}]
    prompt: "{{filler}}The door code is {{code}}. {{filler}}What is the door code?"
    prompt_tokens: 400
    depth: "{{at}}"
    max_tokens: 20
    expect: {pattern: '\b{{code}}\b'}
  - id: near_context
    category: context
    prompt: "{{filler}}What runs past the mill?"
    prompt_tokens: context - 16
    max_tokens: 4
    expect: {wire: [whole_prompt]}
  - id: over_context
    category: context
    prompt: "{{filler}}What runs past the mill?"
    prompt_tokens: context + 16
    stream: false
    max_tokens: 4
    expect: {wire: [refusal]}

  - id: streamed_tool_call
    category: tools
    skill: true
    prompt: Use the tool to get the weather in Oslo.
    max_tokens: 64
    request:
      tools: &weather
        - type: function
          function:
            name: get_weather
            description: Gives the weather in a city.
            parameters: {type: object, properties: {city: {type: string}}, required: [city]}
    expect:
      tool_call: {name: get_weather, arguments: {city: Oslo}}
      finish_reason: tool_calls
      wire: [stream_shape]
  - id: tool_result
    category: tools
    skill: true
    vars: {degrees: {between: [11, 39]}}
    messages:
      - {role: user, content: "How warm is it in Oslo?"}
      - role: assistant
        content: ""
        tool_calls: [{id: call00001, type: function, function: {name: get_weather, arguments: '{"city": "Oslo"}'}}]
      - {role: tool, tool_call_id: call00001, content: "It is {{degrees}} degrees in Oslo."}
    max_tokens: 32
    request: {tools: *weather}
    expect: {pattern: '\b{{degrees}}\b'}

  # The prompt does not ask for JSON, so only the engine's constraint can give it.
  - id: constrained_json
    category: structure
    prompt: Is the sea wet, and what colour is it?
    max_tokens: 64
    request:
      response_format:
        type: json_schema
        json_schema:
          name: sea
          strict: true
          schema: &sea
            type: object
            properties: {wet: {type: boolean}, colour: {type: string, enum: [blue, green, grey]}}
            required: [wet, colour]
            additionalProperties: false
    expect: {schema: *sea}

  - id: after_disconnect
    category: recovery
    prompt: *story
    disconnects: 4
    max_tokens: 8
    expect: {finish_reason: [length, stop]}
