"""saywhy mcp, as a real process, with the SDK's own client."""

import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

import saywhy

pytestmark = pytest.mark.slow

MODEL = """
print("loading")

def model(rows):
    print("scoring")
    return rows["tenure"] * 2 + rows["MonthlyCharges"]
"""


def test_an_assistant_gets_the_librarys_answers_and_can_name_no_file(tmp_path, customers):
    table = customers[["customer", "tenure", "MonthlyCharges"]][:60]
    table.to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "noisy.py").write_text(MODEL)
    command = ["-m", "saywhy", "mcp", "noisy:model", "rows.csv", "--id", "customer", "--trust"]
    own = saywhy.Explainer(lambda r: r["tenure"] * 2 + r["MonthlyCharges"], table, id="customer")
    row = table[1:2]
    calls = {
        "explain": ({}, own.explain(row)),
        "what_if": ({"changes": {"tenure": 3}}, own.what_if(row, {"tenure": 3})),
        "why_not": ({"label": "at most 120"}, own.why_not(row, "at most 120")),
        "compare": ({"other": "C0002"}, own.compare(row, table[2:3])),
    }

    async def talk():
        server = StdioServerParameters(command=sys.executable, args=command, cwd=tmp_path)
        async with Client(server) as client:

            async def ask(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == [*calls, "describe", "check"]
            taken = {name for tool in tools for name in tool.input_schema["properties"]}
            assert taken == {"case", "changes", "label", "other", "text", "record"}
            for tool, (arguments, [due]) in calls.items():
                record = await ask(tool, case="C0001", **arguments)
                assert record["text"] == due.text
                assert (await ask("check", text=due.text, record=record))["verdict"] == "supported"
            assert (await ask("describe"))["text"] == own.describe()[0].text
            wrong = await ask("check", text="The model's estimate is 9,999.", case="C0001")
            assert wrong["verdict"] == "contradicted"
            failed = await client.call_tool("explain", {"case": "noisy.py"})
            assert failed.is_error and "No row has the id" in failed.content[0].text

    asyncio.run(talk())
