"""Why the `platform` rows do not run: they do not compute a result from tensors."""

from opdiff.declare import exclude

_DEVICE = "It manages a device or its memory, which is the machine's state and not a result."
_PRECISION = "It chooses each kernel's precision by the device, so no single result is right."
_DOWNLOAD = "It downloads code or weights, and the suite uses no network."
_PROCESSES = "It needs a group of processes; a case runs in one."
_EXPORT = "It compiles, saves or exports a whole program in a format of the framework's own."
_TIMING = "It measures time and memory, which no two runs share."
_SPARSE = "It works on sparse layouts, which the generators do not make."
_DATA_SET = "It reads a data set from files that must be downloaded."
_RANDOM_STATE = "It handles the state of a random generator, whose algorithm differs by design."

for names, reason in {
    ("torch.cuda.*", "torch.cpu.*", "torch.backends.*"): _DEVICE,
    ("torch.amp.*", "torch.autocast", "torch.cpu.amp.*", "torch.cuda.amp.*"): _PRECISION,
    ("torch.hub.*",): _DOWNLOAD,
    ("torch.distributed.*", "torch.multiprocessing.*"): _PROCESSES,
    ("torch.nn.DataParallel", "torch.nn.parallel.*"): _PROCESSES,
    ("torch.jit.*", "torch.onnx.*"): _EXPORT,
    ("torch.profiler.*", "torch.autograd.profiler.*"): _TIMING,
    ("torch.sparse.*", "torch.sparse_coo_tensor", "torch.sparse_csr_tensor"): _SPARSE,
    ("torchvision.datasets.*", "torchaudio.datasets.*", "torchtext.datasets.*"): _DATA_SET,
    ("torch.Generator", "torch.random.*"): _RANDOM_STATE,
    ("torch.__version__.*",): "Version strings differ by design.",
    ("torch._assert", "torch.testing.*"): "It is a tool for tests, not a part of a model.",
    ("torch.autograd.graph.*", "torch.utils.checkpoint.*"): "It only changes what memory holds.",
    ("torch.nn.attention.*",): "It chooses among an accelerator's attention kernels.",
    ("torch.utils.cpp_extension.*",): "It builds native extensions against one framework's ABI.",
    ("torch.utils.dlpack.*",): "It hands memory to another library, and a worker holds only one.",
    ("torch.utils.set_module",): "It renames a Python object.",
    ("torchaudio.*",): "It belongs to torchaudio, which is not part of the reference.",
    ("torchtext.*",): "It belongs to torchtext, which has no release for this torch.",
    ("torchvision.io.*",): "It reads or decodes files, which depends on the codec installed.",
}.items():
    exclude(names, reason)

_DTYPES = (
    "bfloat16 bool complex64 complex128 float16 float32 float64 int8 int16 int32 int64 long uint8"
)
exclude(
    [f"torch.{name}" for name in f"{_DTYPES} dtype e inf nan newaxis".split()],
    "It is a constant or a type, and no call.",
)
exclude(("torch.mul_", "torch.multiply_", "torch.nn.init.ones"), "torch has no such function.")
exclude(
    ("torch.nn.modules.Module", "torch.nn.modules.module.Module"),
    "It is another import path of torch.nn.Module, which is compared under that name.",
)
exclude(
    [f"torch.nn.modules.module.register_module_forward_{hook}" for hook in ("hook", "pre_hook")],
    "It hooks every module of the process, so it would change the pairs that follow.",
)
exclude("torch.nn.Module.get_extra_state", "It only raises, until a subclass overrides it.")
