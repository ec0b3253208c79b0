"""Small random configurations of real architectures, and a step, an eval pass and `generate`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import timm
import torch
import torchvision
import transformers

Inputs = dict[str, Any]
Built = tuple[torch.nn.Module, Inputs, Inputs]
"""The model, its inputs, and the further inputs of a training step."""

_BATCH, _TOKENS, _VOCABULARY, _SIDE = 2, 12, 99, 32
_SMALL = {
    32: "hidden_size d_model n_embd embed_dim dim emb_dim hidden_dim embedding_size "
    "word_embed_proj_dim pooler_hidden_size projection_dim output_hidden_size "
    "attention_hidden_size codevector_dim proj_codevector_dim n_positions",
    48: "intermediate_size d_ff ffn_dim n_inner d_inner encoder_ffn_dim decoder_ffn_dim "
    "moe_intermediate_size shared_expert_intermediate_size ffn_hidden_size",
    4: "num_attention_heads n_head n_heads num_heads encoder_attention_heads "
    "decoder_attention_heads num_local_experts num_experts n_routed_experts rotary_dim",
    2: "num_hidden_layers n_layer n_layers num_layers encoder_layers decoder_layers "
    "num_decoder_layers num_key_value_heads num_experts_per_tok eos_token_id",
    8: "head_dim d_kv d_head",
    1: "bos_token_id decoder_start_token_id",
    0: "pad_token_id",
    _VOCABULARY: "vocab_size",
}
_WAVES = {
    "conv_dim": (16, 16, 16),
    "conv_stride": (5, 2, 2),
    "conv_kernel": (10, 3, 3),
    "num_conv_pos_embeddings": 16,
    "num_conv_pos_embedding_groups": 2,
}
_RESNET = {
    "model_type": "resnet",
    "embedding_size": 8,
    "hidden_sizes": [8, 16, 24, 32],
    "depths": [1, 1, 1, 1],
    "out_features": ["stage4"],
}


def _of_transformers(kind: str, task: str, **settings: Any) -> Any:
    usual = transformers.AutoConfig.for_model(kind).to_dict()
    small = {n: size for size, names in _SMALL.items() for n in names.split() if n in usual}
    config = transformers.AutoConfig.for_model(kind, **small | settings)
    return getattr(transformers, f"AutoModelFor{task}").from_config(config)


def _text(task: str, kind: str, **settings: Any) -> Built:
    tokens = torch.randint(3, _VOCABULARY, (_BATCH, _TOKENS))
    mask = torch.ones_like(tokens)
    mask[0, slice(3) if task == "CausalLM" else slice(-3, None)] = 0
    labels = torch.tensor([0, 1]) if "Class" in task else tokens.masked_fill(mask == 0, -100)
    inputs = {"input_ids": tokens * mask, "attention_mask": mask}
    return _of_transformers(kind, task, **settings), inputs, {"labels": labels}


def _pictures(side: int = _SIDE) -> torch.Tensor:
    return torch.randn(_BATCH, 3, side, side)


def _classifier(kind: str, **settings: Any) -> Built:
    model = _of_transformers(kind, "ImageClassification", image_size=_SIDE, **settings)
    return model, {"pixel_values": _pictures()}, {"labels": torch.tensor([0, 1])}


def _detector(kind: str, **settings: Any) -> Built:
    return (
        _of_transformers(kind, "ObjectDetection", **settings),
        {"pixel_values": _pictures(64)},
        {},
    )


def _listener(kind: str) -> Built:
    inputs = {"input_values": torch.randn(_BATCH, 600)}
    labels = torch.randint(3, _VOCABULARY, (_BATCH, 5))
    return _of_transformers(kind, "CTC", **_WAVES), inputs, {"labels": labels}


def _transcriber(kind: str, shape: tuple[int, ...], **settings: Any) -> Built:
    model = _of_transformers(kind, "SpeechSeq2Seq", **settings)
    labels = torch.randint(3, _VOCABULARY, (_BATCH, 5))
    return model, {"input_features": torch.randn(_BATCH, *shape)}, {"labels": labels}


def _of_timm(name: str, side: int = 64, **settings: Any) -> Built:
    model = timm.create_model(name, num_classes=10, **settings)
    return model, {"x": _pictures(side)}, {}


def _of_torchvision(name: str, side: int = 64, **settings: Any) -> Built:
    return (
        torchvision.models.get_model(name, num_classes=10, **settings),
        {"x": _pictures(side)},
        {},
    )


def _finder(name: str, **settings: Any) -> Built:
    model = torchvision.models.get_model(name, num_classes=3, weights_backbone=None, **settings)
    target = {
        "boxes": torch.tensor([[4.0, 6.0, 40.0, 50.0], [20.0, 10.0, 60.0, 30.0]]),
        "labels": torch.tensor([1, 2]),
        "masks": torch.randint(2, (2, 64, 64), dtype=torch.uint8),
    }
    return model, {"images": list(torch.rand(_BATCH, 3, 64, 64))}, {"targets": [target] * _BATCH}


def _each(build: Callable[..., Built], names: str, **settings: Any) -> dict[str, Any]:
    return {name: partial(build, name, **settings) for name in names.split()}


_causal, _masked = partial(_text, "CausalLM"), partial(_text, "MaskedLM")
_translating = partial(_text, "Seq2SeqLM")
_TINY_IMAGE = {"min_size": 64, "max_size": 64}
_FEW_BOXES = {"rpn_post_nms_top_n_train": 8, "rpn_post_nms_top_n_test": 4, **_TINY_IMAGE}
_STAGES = {"depths": [2, 2], "embed_dim": 16, "num_heads": [2, 4], "window_size": 4}

RECORDED: dict[str, Callable[[], Built]] = {
    **_each(_causal, "llama qwen2 qwen3 gemma phi3 gpt2 gptj opt"),
    **_each(_causal, "mistral gemma2 phi gpt_neox", attn_implementation="eager"),
    **_each(_causal, "bloom falcon mixtral qwen2_moe olmo2 stablelm starcoder2 cohere mamba xglm"),
    **_each(_masked, "bert roberta distilbert albert electra deberta-v2 mpnet roformer convbert"),
    **_each(partial(_text, "SequenceClassification"), "xlnet modernbert"),
    **_each(_translating, "bart mbart pegasus m2m_100"),
    **_each(_translating, "t5", decoder_start_token_id=0),
    **_each(_classifier, "vit beit dinov2", patch_size=8),
    **_each(_classifier, "swin", **_STAGES),
    **_each(
        _classifier, "segformer", hidden_sizes=[8, 16, 20, 32], num_attention_heads=[1, 2, 5, 8]
    ),
    **_each(_detector, "detr", backbone_config=_RESNET, num_queries=9),
    **_each(_detector, "yolos", image_size=[64, 64], num_detection_tokens=9),
    **_each(_listener, "wav2vec2 hubert wavlm wav2vec2-conformer"),
    "whisper": partial(
        _transcriber,
        "whisper",
        (16, 40),
        num_mel_bins=16,
        max_source_positions=20,
        begin_suppress_tokens=None,
    ),
    "speech_to_text": partial(_transcriber, "speech_to_text", (40, 80), conv_channels=16),
    **_each(
        _of_timm, "test_efficientnet test_convnext test_nfnet test_byobnet", drop_path_rate=0.1
    ),
    **_each(
        _of_timm, "test_mambaout regnety_002 ghostnet_050 mobilevit_xxs poolformer_s12 repvit_m0_9"
    ),
    **_each(_of_timm, "xcit_nano_12_p16_224 pvt_v2_b0 edgenext_xx_small resnest14d"),
    **_each(_of_timm, "vit_small_patch16_rope_224 cait_xxs24_224", img_size=64, depth=2),
    **_each(_of_timm, "gmlp_ti16_224", img_size=64),
    **_each(_of_torchvision, "resnet18 mobilenet_v2 mobilenet_v3_small shufflenet_v2_x0_5"),
    **_each(_of_torchvision, "squeezenet1_1 densenet121 alexnet swin_v2_t"),
    **_each(_of_torchvision, "googlenet", init_weights=False),
    **_each(_of_torchvision, "deeplabv3_mobilenet_v3_large", weights_backbone=None),
    **_each(_finder, "fasterrcnn_mobilenet_v3_large_fpn maskrcnn_resnet50_fpn", **_FEW_BOXES),
    **_each(_finder, "retinanet_resnet50_fpn", **_TINY_IMAGE),
    **_each(_finder, "ssdlite320_mobilenet_v3_large"),
}
HELD_OUT: dict[str, Callable[[], Built]] = {
    **_each(_causal, "granite gpt_bigcode olmoe"),
    **_each(_masked, "mobilebert"),
    **_each(_translating, "mt5", decoder_start_token_id=0),
    **_each(_listener, "unispeech"),
    **_each(_of_timm, "rexnet_100 davit_tiny"),
    **_each(_of_torchvision, "mnasnet0_5"),
    **_each(_finder, "fcos_resnet50_fpn", **_TINY_IMAGE),
}
"""Never recorded. They measure how well the corpus stands for other models."""


def exercise(model: torch.nn.Module, inputs: Inputs, taught: Inputs) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    model.train()
    _loss(model(**inputs, **taught)).backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
    model.eval()
    with torch.no_grad():
        is_generative = getattr(model, "can_generate", bool)()
        model(**inputs, **taught if is_generative else {})
        for search in ({"do_sample": True, "top_p": 0.9}, {"num_beams": 2}) * is_generative:
            model.generate(**inputs, **search, max_new_tokens=3, repetition_penalty=1.2)


def _loss(output: Any) -> torch.Tensor:
    if isinstance(output, dict):
        losses = [output[name] for name in output if "loss" in name]
        terms = [x.mean() for x in losses or output.values() if isinstance(x, torch.Tensor)]
        return torch.stack(terms).sum()
    logits = output[0] if isinstance(output, tuple) else output
    return torch.nn.functional.cross_entropy(logits, torch.tensor([3, 7]))
