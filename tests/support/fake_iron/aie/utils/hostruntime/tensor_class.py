class CPUOnlyTensor:
    """It holds the very array that it is given, so that tests can make tensors overlap."""

    DEVICES = ("cpu",)

    def __init__(self, data, dtype=None, device="cpu"):
        self.data = data
        self.to(device)

    def to(self, device):
        assert device in self.DEVICES
        self.device = device
