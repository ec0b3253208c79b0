"""Tells "there is no kernel for this" from other errors. Only the message says which it is."""

import re
from functools import lru_cache

from opdiff.workers.outcomes import Raised
from opdiff.workers.runtime.placement import FELL_BACK

_TORCH_LACKS_DTYPE = (
    r"not implemented for|not supported for complex|does not support complex"
    r"|not supported (?:for|on) (?:a )?bool|[Bb]oolean inputs not supported"
    r"|does not support (?:bool|Bool)|with (?:a|two) bool tensors? is not supported"
    r"|(?:Found|Expected|expected) (?:\w+ )*(?:dtype|scalar type)|can't be cast to"
    r"|only supports floating-point|could not infer output dtype|not intended to support"
    r"|not currently supported on the NPU backend"
    r"|with arguments from the '(?:CUDA|npu|PrivateUse1)' backend"
)
_CANN_REFUSES = re.compile(
    r"not implemented for DT_|should be in dtype support list|GetWorkspaceSize not in "
    r"|do not have aclnn implementation"
)
"""Under any framework. Its code EZ1001 says nothing, since it stands for wrong arguments too."""
_NO_KERNEL = {
    "torch": re.compile(_TORCH_LACKS_DTYPE),
    "mindspore": re.compile(
        r"The kernel \S+ unregistered|Not found op \S+ on device|only supports? (?:on )?Ascend"
        r"|Create kernelmod for op \S+ failed|Select \w+ operator\[\w+\] fail|Unsupported op \["
        r"|KernelMod Init Failed|must be a type of \{Tensor|type is not supported"
        r"|should be one of \[mindspore\.float|is not supported on this device"
        r"|support Ascend only|Not implement exception|should not come here for"
        r"|does not support this kernel data type|are not all mindspore datatypes"
        r"|dtype not supported complex type|doesn't support 'Bool'|CPU Device is not supported"
        r"|'Registry' object has no attribute|make sure target device:Ascend is available"
        r"|needs to be supplemented with an adapter|Ascend operator selection failed"
        r"|supported input and output data types for the current operator"
        r"|Can not select a valid kernel info"
    ),
    "paddle": re.compile(
        r"kernel `\w+` is not registered|only supports GPU|Selected wrong DataType"
        r"|Paddle support following DataTypes|must be Tensor, and dtype should be one of"
        r"|Failed importing cv2"
    ),
}


@lru_cache(maxsize=1024)
def is_refusal(framework: str, raised: Raised) -> bool:
    if raised.in_setup or raised.error == FELL_BACK:
        return True
    return any(words.search(raised.message) for words in (_NO_KERNEL[framework], _CANN_REFUSES))
