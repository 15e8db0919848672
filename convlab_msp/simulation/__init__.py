"""ConvLab pipelines against its user simulator. Call `prepare` before importing ConvLab's MultiWOZ modules."""

from convlab_msp.simulation.compatibility import prepare

__all__ = ["prepare"]
