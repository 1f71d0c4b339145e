# Cells that would give a wrong value in silence are errors that say what to write.
needs: [cell-extensions]
covers: [cell.extensions.habits]
cases:
  - name: floor division is no comment
    variables: {total: 7, parts: 2}
    cells:
      - {code: "total // 2", message_contains: "floor(a / b)"}
      - {code: "let share = total // parts\nshare", message_contains: "floor(a / b)"}
      - {code: "total //= 2", message_contains: "floor(a / b)"}
  - name: floor division by a variable that does not exist is no comment
    variables: {total: 7}
    cells:
      - {code: "total // m", message_contains: "floor(a / b)"}
      - {code: "let pages = total // page_size\npages", message_contains: "floor(a / b)"}
      - {code: "total//parts", message_contains: "floor(a / b)"}
  - name: a comment may follow a number
    cells: [{code: "let n = 7 // 2 each, and one over\nprint(n) // 7\nn // result", value: 7}]
  - name: a surplus argument is not ignored
    cells:
      - {code: 'sort([1, 2], "desc")', message_contains: "sort(array)"}
      - {code: 'num("11", 2)', message_contains: "num(value)"}
      - {code: "return_result(1, 2)", message_contains: "return_result(value)"}
  - name: a push whose result is dropped is refused
    cells: [{code: "let a = []; push(a, 1); a", message_contains: "a = push(a, value)"}]
  - name: return does not stop at a word or a digit separator
    cells:
      - {code: "return true and false", message_contains: "&&"}
      - {code: "return 1_000", message_contains: decimal digits}
  - name: an id past 2^53 is not written or parsed as another
    covers: [cell.extensions.integers]
    tools: {delete: {}}
    cells:
      - {code: "self.delete(1234567890123456789)", message_contains: past 2^53}
      - {code: 'self.delete(num("1234567890123456789"))', message_contains: past 2^53}
    expect: {calls: []}
  - name: integer arithmetic is exact or an error
    covers: [cell.extensions.integers]
    cells:
      - {code: "9007199254740991 + 1", value: 9007199254740992}
      - {code: "9007199254740992 + 1", message_contains: past 2^53}
      - {code: "123456789123 * 1000003", message_contains: past 2^53}
