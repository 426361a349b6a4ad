from .formula import Formula as Formula
from .parameter import Parameter as Parameter
