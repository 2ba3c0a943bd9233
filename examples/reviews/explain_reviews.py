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
]

classifier = pipeline("text-classification", MODEL, top_k=None)


def sentiment(rows):
    """For each row, the chances of a negative and of a positive review."""
    results = classifier([" ".join(row["segments"]) for row in rows], batch_size=32)
    scores = [{one["label"]: one["score"] for one in result} for result in results]
    return [[score["NEGATIVE"], score["POSITIVE"]] for score in scores]


if __name__ == "__main__":
    explainer = saywhy.SequenceExplainer(sentiment, labels=["negative", "positive"], target="tone")
    for review, explanation in zip(REVIEWS, explainer.explain(REVIEWS), strict=True):
        print(f"{review}\n  {explanation.text}\n")
