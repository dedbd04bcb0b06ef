"""What the tests of the Python package share. $SAMPLES names the folder of samples."""
import importlib.util
import os
import shutil
import tempfile
import unittest

HAS_PANDAS = importlib.util.find_spec("pandas") is not None


class InScratch(unittest.TestCase):
    """Each test runs in a folder of its own, beside copies of the samples."""

    def setUp(self) -> None:
        folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, folder)
        self.addCleanup(os.chdir, os.getcwd())
        for name in os.listdir(os.environ["SAMPLES"]):
            if name.endswith((".csv", ".xlsx")):
                shutil.copyfile(os.path.join(os.environ["SAMPLES"], name), os.path.join(folder, name))
        os.chdir(folder)
