"""What a request's hash covers. The hashes of text requests are held by the fixture of release 0.1.0."""

from clerkbench.core.messages import Page, Request
from clerkbench.journal.keys import request_digest


def never_read():
    raise AssertionError("Hashing a request must not read its pages.")


def user(content):
    return {"role": "user", "content": content}


def scan(*hashes):
    pages = [{"type": "page", "page": Page(sha256, 800, 600, "image/png", never_read)} for sha256 in hashes]
    return Request([user([*pages, {"type": "text", "text": "Read it."}])], [])


def tool(description):
    return {"type": "function", "function": {"name": "ask", "description": description}}


def asked(arguments):
    call = {"id": "1", "type": "function", "function": {"name": "ask", "arguments": arguments}}
    return {"role": "assistant", "content": "", "tool_calls": [call]}


def test_requests_that_differ_in_anything_have_different_hashes():
    question = user("Read it.")
    requests = [
        Request([question], []),
        Request([question], [tool("Ask.")]),
        Request([question], [tool("Ask once.")]),
        Request([{"role": "system", "content": "Read"}, user(" it.")], []),
        Request([user("Read"), user(" it.")], []),
        Request([question, asked("{}")], []),
        Request([question, asked('{"field": "age"}')], []),
        scan("a"),
        scan("b"),
        scan("a", "b"),
        scan("b", "a"),
    ]
    assert len({request_digest(request) for request in requests}) == len(requests)


def test_a_page_counts_by_its_hash_wherever_it_is_read_from():
    elsewhere = scan("a")
    elsewhere.messages[0]["content"][0]["page"] = Page("a", 800, 600, "image/png", lambda: b"picture")
    assert request_digest(elsewhere) == request_digest(scan("a"))
