class PassManager:
    """It changes nothing, and prints what it is asked to do."""

    @classmethod
    def parse(cls, pipeline):
        print("passes:", pipeline)
        return cls()

    def run(self, operation):
        pass
