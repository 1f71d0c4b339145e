# What the runtime benchmark times. Every side must give each case's output, path and calls.
cases:
  - name: a short run
    workflow: |
      workflow Triage {
        input { message: string }
        stage Sort {
          prompt: "Sort the message."
          output: { topic: string urgent: bool { true => Escalate false => Answer } }
        }
        stage Escalate { prompt: "Write a note for the duty team." input: Sort.topic output: { note: string } }
        stage Answer { prompt: "Answer the customer." input: Sort.topic, Escalate.note? output: { reply: string tags: string[] } }
      }
    inputs: {message: My parcel is two weeks late and nobody answers.}
    model:
      Sort: [{output: {topic: delivery, urgent: true}}]
      Escalate: [{output: {note: Second complaint about this parcel.}}]
      Answer: [{output: {reply: We are sorry. A new parcel leaves today., tags: [late, resent]}}]
    expect:
      output: {reply: We are sorry. A new parcel leaves today., tags: [late, resent]}
      path: [Sort, Escalate, Answer]

  - name: a 1,000-step loop
    workflow: |
      workflow Search {
        input { bar: number }
        stage Try {
          prompt: "Try again and score the result."
          output: { score: number }
          transition if score >= bar => Done
          transition else => Try
        }
        stage Done { prompt: "Sum up." input: Try.score output: { summary: string } }
      }
    inputs: {bar: 9}
    options: {max_steps: 1000}
    model:
      Try: [{output: {score: 4.5}, times: 998}, {output: {score: 9}}]
      Done: [{output: {summary: reached}}]
    expect: {output: {summary: reached}, model_calls: 1000}

  - name: a policy-heavy tool loop
    workflow: |
      workflow Crawl {
        input { site: string }
        policy {
          deny http.fetch(url) if not url.starts_with(site)
          deny http.fetch(url) if url.contains("..") or url.contains("/admin")
          deny http.fetch(url, method) if not method in ["GET", "HEAD", "POST"]
          deny http.fetch(url, method) if method.eq("POST") and not url.contains("/search")
          before http.fetch(url) requires user.confirm
        }
        stage Read { prompt: "Read the site." requires: http.fetch output: { pages: number } }
      }
    inputs: {site: "mock://shop/"}
    options: {max_tool_rounds: 100}
    tools:
      fetch: {capability: http.fetch, always: {status: 200, body: Twelve kinds of tea.}}
      ask: {capability: user.confirm, always: true}
    model:
      Read:
        - {calls: [{tool: fetch, args: {url: "mock://shop/tea", method: GET}}], times: 60}
        - {calls: [{tool: fetch, args: {url: "mock://shop/admin", method: GET}}], times: 20}
        - {calls: [{tool: fetch, args: {url: "mock://shop/search", method: POST}}], times: 20}
        - output: {pages: 80}
    expect: {output: {pages: 80}, model_calls: 101}

  - name: a retry-heavy run
    workflow: |
      workflow Extract {
        stage Read { prompt: "Read the invoice." output: { total: number currency: string paid: bool? } }
      }
    options: {max_model_retries: 100}
    model:
      Read:
        - {output: {total: "12.50", currency: EUR}, times: 30}
        - {output: {total: 12.5}, times: 30}
        - {output: {total: 12.5, currency: EUR, vat: 2}, times: 30}
        - {text: I could not find a total on this invoice., times: 10}
        - output: {total: 12.5, currency: EUR, paid: false}
    expect: {output: {total: 12.5, currency: EUR, paid: false}, model_calls: 101}

  - name: a 30-round tool loop
    workflow: |
      workflow Stock {
        stage Count { prompt: "Count the stock." requires: browser.storage.read output: { total: number } }
      }
    tools:
      get: {capability: browser.storage.read, always: {value: {item: Assam, shelf: B4, boxes: 12}}}
    model:
      Count: [{calls: [{tool: get, args: {key: "shelf:B4"}}], times: 30}, {output: {total: 360}}]
    expect: {output: {total: 360}, model_calls: 31}
