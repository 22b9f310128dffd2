"""Tables as pandas and NumPy write them."""

import numpy as np
import pandas as pd
from catalogue import holds, refused, small

values = small[:, :3].astype("f8") / 7
gaps = np.ma.masked_greater(values, 41)
frame = pd.DataFrame(gaps.filled(np.nan), columns=["low", "high, °C", "rain mm"])


def write():
    frame.to_csv(holds("pandas.csv", gaps))
    frame.to_csv(holds("pandas.csv.gz", gaps), index=False)
    frame.to_csv(holds("pandas.tsv", gaps), sep="\t", encoding="utf-16", index=False, na_rep="NA")
    european = {"sep": ";", "decimal": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n"}
    frame.to_csv(holds("european.csv", gaps), index=False, **european)
    pd.DataFrame(values).to_csv(holds("numbered.csv", values))
    frame[["low"]].to_csv(holds("one-column.csv", gaps[:, 0]), index=False)

    dated = frame.assign(day=pd.date_range("2026-01-01", periods=len(frame)))
    dated.to_csv(holds("dated.csv", gaps[:, 1], "high, °C"), index=False)
    refused("dated.csv", "line 2, column 4")

    np.savetxt(holds("savetxt.txt", values), values, header="made by a model\nlow high rain")
    whole = small.astype("i8") - 280
    np.savetxt(holds("aligned.txt", whole), whole, fmt="%6d")
