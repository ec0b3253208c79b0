"""Linear algebra and vision in the library."""

from opdiff.declare import port

from .common import MINDSPORE, PADDLE, methods

methods(PADDLE, "baddbmm istft matmul norm orgqr ormqr pinverse renorm renorm_ slogdet svd")
methods(PADDLE, "triangular_solve")
methods(MINDSPORE, "baddbmm cholesky_inverse cross logdet matmul norm svd")
port("torch.functional.norm", f"{PADDLE}.norm")

T = "torchvision.transforms"
APPLIED = "apply = $api($rest)\napply(img)"


def transforms(package: str, names: str, call: str = APPLIED) -> None:
    """torch's script turns an array into a PIL image. An entry gets the array itself."""
    for name in names.split():
        port(f"{T}.{name}", f"{package}.{T}.{name}", call=call)


for package in (PADDLE, MINDSPORE):
    transforms(package, "CenterCrop ColorJitter Compose Pad Resize")
    transforms(package, "RandomAffine RandomPerspective RandomResizedCrop RandomRotation")
    transforms(
        package,
        " ".join(f"InterpolationMode.{name}" for name in ("NEAREST", "NEAREST_EXACT", "BICUBIC")),
        f"{package}.{T}.Resize(size, $api, antialias=isinstance(img, Image.Image))(img)",
    )
transforms(PADDLE, "Grayscale RandomCrop")
transforms(PADDLE, "functional.center_crop functional.crop", "$api(img, $rest)")
transforms(MINDSPORE, "GaussianBlur")
transforms(
    MINDSPORE, "RandomHorizontalFlip RandomVerticalFlip", "apply = $api($given(p))\napply(img)"
)
