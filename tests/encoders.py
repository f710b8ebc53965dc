"""Encoders with random weights, small enough to tune in seconds and to keep in the repository."""

import csv

SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
SHAPES = {
    "bert": SMALL,
    "xlm-roberta": SMALL | {"max_position_embeddings": 514},
    "deberta-v2": SMALL
    | {"relative_attention": True, "share_att_key": True, "position_biased_input": False, "position_buckets": 256}
    | {"norm_rel_ebd": "layer_norm", "pos_att_type": ["p2c", "c2p"], "type_vocab_size": 0},
    "distilbert": {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64},
}


def save_tiny_encoder(folder, sample, model_type="bert", **settings):
    import torch
    import transformers
    from tokenizers import BertWordPieceTokenizer, processors

    with sample.open(encoding="utf-8", newline="") as file:
        texts = [max(row, key=len) for row in csv.reader(file)]
    pieces = BertWordPieceTokenizer()
    pieces.train_from_iterator(texts, vocab_size=600, show_progress=False)
    pieces.post_processor = processors.BertProcessing(
        *((mark, pieces.token_to_id(mark)) for mark in ("[SEP]", "[CLS]"))
    )
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=600, pad_token_id=0, **SHAPES[model_type] | settings
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder
