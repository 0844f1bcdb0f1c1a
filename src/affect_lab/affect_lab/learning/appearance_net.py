"""Train the appearance net with PyTorch, and export it to run without."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from affect_core.types import Array, Image
from affect_perception.face.appearance import CONTRAST_FLOOR, FORMAT_VERSION, SIZE, STRIDES

BATCH = 128


def build(classes: int, width: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    channels = [1, *(width * factor for factor in (1, 2, 2, 4, 4, 4))]
    for before, after, stride in zip(channels, channels[1:], STRIDES, strict=False):
        if stride == 2:  # LiteRT pads a strided convolution on the far side alone.
            layers.append(nn.ZeroPad2d((0, 1, 0, 1)))
        convolution = nn.Conv2d(before, after, 3, stride, padding=int(stride == 1), bias=False)
        layers += [convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True)]
    side = SIZE // math.prod(STRIDES)
    return nn.Sequential(
        *layers, nn.Dropout(0.2), nn.Conv2d(channels[-1], classes, side), nn.Flatten()
    )


def train(crops: Image, shares: Array, *, epochs: int, width: int, seed: int = 0) -> nn.Sequential:
    """Fit vote shares (n, classes) from grey crops with a margin for jitter (n, side, side)."""
    torch.manual_seed(seed)
    net = build(shares.shape[1], width).to(memory_format=torch.channels_last)
    pixels, targets = torch.from_numpy(crops), torch.from_numpy(shares).float()
    steps = math.ceil(len(crops) / BATCH)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=epochs * steps)
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()  # Emulated, it is slower than float32.
    for _ in trange(epochs, desc="Training the appearance net", unit="epoch"):
        for rows in torch.randperm(len(crops)).tensor_split(steps):
            batch = standardise(_disturb(pixels[rows, None].float()))
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
                logits = net(batch)
            optimiser.zero_grad()
            functional.cross_entropy(logits.float(), targets[rows]).backward()
            optimiser.step()
            schedule.step()
    return net.eval()


def standardise(crops: Tensor) -> Tensor:
    sd, mean = torch.std_mean(crops, (1, 2, 3), correction=0, keepdim=True)
    return (crops - mean) / (sd + CONTRAST_FLOOR)


def export(net: nn.Sequential) -> dict[str, Any]:
    """The arrays of the net's file, with each batch norm folded into its convolution."""
    *hidden, last = [layer for layer in net if isinstance(layer, nn.Conv2d)]
    norms = [layer for layer in net if isinstance(layer, nn.BatchNorm2d)]
    folded = [nn.utils.fuse_conv_bn_eval(*pair) for pair in zip(hidden, norms, strict=True)]
    arrays: dict[str, Any] = {"version": FORMAT_VERSION}
    for i, layer in enumerate([*folded, last]):
        weights = layer.state_dict()
        arrays[f"kernel{i}"] = weights["weight"].permute(0, 2, 3, 1).half().contiguous().numpy()
        arrays[f"bias{i}"] = weights["bias"].numpy()
    return arrays


def _disturb(crops: Tensor) -> Tensor:
    """What a camera in a lab does to a face: framing, focus, side light, a hand, and noise."""
    n = len(crops)

    def sometimes(chance: float) -> Tensor:
        return (torch.rand(n, 1, 1, 1) < chance).float()

    framing = torch.eye(2, 3) + 0.05 * torch.randn(n, 2, 3)
    framing[:, :, 0] *= 1 - 2 * sometimes(0.5).view(n, 1)
    framing *= SIZE / crops.shape[-1]
    grid = functional.affine_grid(framing, [n, 1, SIZE, SIZE], align_corners=False)
    crops = functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)

    coarse = functional.interpolate(functional.avg_pool2d(crops, 2), SIZE, mode="bilinear")
    crops = torch.lerp(crops, coarse, 2.2 * torch.rand(n, 1, 1, 1) - 1.4)  # Below 0, it sharpens.

    light = functional.interpolate(0.25 * torch.randn(n, 1, 3, 3), SIZE, mode="bilinear")
    crops = crops * torch.exp(light * sometimes(0.5))

    axis = torch.linspace(0, 1, SIZE)
    inside = (axis - torch.rand(2, n, 1)).abs() < 0.08 + 0.14 * torch.rand(2, n, 1)
    hidden = (inside[0, :, None, :, None] & inside[1, :, None, None, :]) * sometimes(0.35)
    skin = crops.mean((2, 3), keepdim=True) * (0.6 + 0.8 * torch.rand(n, 1, 1, 1))
    crops = torch.lerp(crops, skin, hidden)

    noise = 8 * torch.rand(n, 1, 1, 1) * sometimes(0.3)
    return crops + noise * torch.randn_like(crops)
