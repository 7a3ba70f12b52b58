def script(line):
    """A shell line as an adapter."""
    return ["sh", "-c", line, "adapter"]


def results(report, *wanted):
    return [case for case in report["cases"] if case["result"] in wanted]
