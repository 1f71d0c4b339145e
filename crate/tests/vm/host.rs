use crate::Session;

#[test]
fn requests_go_out_in_order_and_not_after_an_error() {
    let mut session = Session::replying(r#"{"ok": 2}"#);
    assert_eq!(session.value("self.f(self.x, {b: 'é', a: []}) + (self).x"), "4");
    session.fails("nope + self.g()", "unknown variable");
    let call = r#"{"args":[2,{"a":[],"b":"é"}],"method":"f"}"#;
    assert_eq!(session.host.requests, [r#"{"field":"x"}"#, call, r#"{"field":"x"}"#]);
}

#[test]
fn replies_are_read_as_json() {
    let reply = r#" {"ok": ["\ud83d\ude00\b\f\/", -1.5e-7, 0.1, 1.2345678901234567e19, {"k": 1, "k": null}]} "#;
    let expected = r#"["😀\u0008\u000c/",-0.00000015,0.1,1.2345678901234567e19,{"k":null}]"#;
    assert_eq!(Session::replying(reply).value("self.x"), expected);
}

#[test]
fn a_repeated_reply_is_asked_for_again_and_is_a_copy() {
    let mut session = Session::replying(format!(r#"{{"ok":[{}0]}}"#, "0,".repeat(500)));
    assert_eq!(session.value("a = self.x; a[0] = 1; [a[0], self.x[0]]"), "[1,0]");
    assert_eq!(session.host.requests.len(), 2);
}

#[test]
fn bad_replies_are_cell_errors() {
    for (reply, start) in [
        (r#"{"error":"no"}"#, "host error: no (line 1, column 1)"),
        (r#"{"ok":1,"error":null}"#, "host error: null"),
        ("{}", "host response must be {ok} or {error}"),
        ("", "bad host response: expected a value"),
        (r#"{"ok":nope}"#, "bad host response: expected a value"),
        (r#"{"ok":"\u12"#, "bad host response: bad unicode escape"),
        (r#"{"ok":"\ud83d"}"#, "bad host response: bad unicode escape"),
        (r#"{"ok":"\x"}"#, "bad host response: bad escape"),
        (r#"{"ok":"a"#, "bad host response: unterminated string"),
        (r#"{"ok":1e999}"#, "bad host response: bad number"),
        (r#"{"ok":-}"#, "bad host response: bad number"),
        (r#"{"ok":[1 2]}"#, "bad host response: bad array"),
        (r#"{"ok":1"#, "bad host response: bad object"),
        ("{ok:1}", "bad host response: object key must be string"),
        (r#"{"ok" 1}"#, "bad host response: expected ':'"),
        (r#"{"ok":1}}"#, "bad host response: text after the value"),
    ] {
        Session::replying(reply).fails("self.x", start);
    }
}

#[test]
fn variables_replace_the_old_ones_or_leave_none() {
    let mut session = Session::default();
    session.value("old = 1");
    session.vm.reset_with(br#"{"n": 2, "in": 3}"#);
    assert_eq!(session.value("n * 21"), "42");
    session.fails("old", "unknown variable");
    assert!(session.vm.reset_with(b"[]").json().starts_with(br#"{"kind":"error""#));
    session.fails("n", "unknown variable");
}
