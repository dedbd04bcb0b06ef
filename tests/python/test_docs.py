"""The examples of python.md, which $DOCS holds."""
import doctest
import os
from pathlib import Path

from common import HAS_PANDAS, InScratch


class Docs(InScratch):
    def test_the_examples_print_what_they_show(self) -> None:
        sections = Path(os.environ["DOCS"], "python.md").read_text("utf-8").split("\n## ")
        text = "\n".join(section for section in sections if HAS_PANDAS or "import numpy" not in section)
        examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
        failed, tried = doctest.DocTestRunner().run(examples)
        self.assertEqual(failed, 0)
        self.assertGreater(tried, 15)
