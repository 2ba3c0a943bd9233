"""What the tests of both pages put on the screen, and measure there."""

import re

HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--$data'

LEFT_EDGES = """(node, wanted) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), edges = [];
    while (walker.nextNode())
        for (const found of walker.currentNode.data.matchAll(wanted)) {
            const range = new Range();
            range.setStart(walker.currentNode, found.index);
            range.setEnd(walker.currentNode, found.index + 1);
            edges.push(range.getBoundingClientRect().left);
        }
    return edges;
}"""

CLIPPED = """() => [...document.querySelectorAll('main *')]
    .filter(one => one.clientWidth && one.scrollWidth > one.clientWidth + 8 && !one.children.length)
    .map(one => one.textContent)"""


def pages(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf()))
