from aie.extras.util import get_user_code_loc
from aie.iron.kernel import ExternalFunction as ExternalFunction
from aie.utils import tensor as tensor
from aie.utils.compile.jit.compilabledesign import CompilableDesign as CompilableDesign


class Declared:
    """As a FIFO does, it makes its operation only when it is resolved."""

    def __init__(self, text):
        self.text = text

    def resolve(self):
        return f"{self.text} {get_user_code_loc()}"
