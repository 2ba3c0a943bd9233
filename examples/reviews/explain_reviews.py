"""Explains a Hugging Face sentiment model, sentence by sentence."""

from transformers import pipeline

import saywhy

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
REVIEWS = [
    "We booked for two nights in March. The room faced the station. The bed was filthy and the "
    "staff were rude about it. We left on Sunday.",
    "The parcel took a week. The box was dented. But the kettle itself is a delight, and I would "
    "happily buy it again.",
    "I saw it on Friday with my sister. The plot makes no sense. The dialogue is worse. The "
    "soundtrack is lovely.",
    "The food was cold, although the view is lovely.",
]


if __name__ == "__main__":
    classifier = pipeline("text-classification", MODEL)
    explainer = saywhy.SequenceExplainer(classifier, labels=["negative", "positive"], target="tone")
    for review, explanation in zip(REVIEWS, explainer.explain(REVIEWS), strict=True):
        print(f"{review}\n  {explanation.text}\n")
