"""Write the example's regulons, contrasts and responses. Nothing in them was measured."""

import numpy as np
import pandas as pd

from pathloom import example

HEADING = "# Model-labelled example with illustrative weights. Not for research.\n"
# A target with a minus sign is repressed.
TARGETS = {
    "ELK1": "FOS EGR1 EGR2 EGR3 IER2 FOSB SRF MCL1 ZFP36 NR4A1 DUSP6 PLAUR",
    "FOS": "MMP1 MMP3 MMP9 FOSL1 PLAU PLAUR CD44 HBEGF AREG EREG TIMP1 CXCL8",
    "CREB1": "NR4A1 NR4A2 NR4A3 ATF3 DUSP1 CREM PTGS2 SIK1 PER1 BDNF FOS PDE4B",
    "MYC": "ODC1 NCL NPM1 LDHA CDK4 CAD TERT EIF4E SRM NME1 FBL -CDKN1A -CDKN2B -NDRG1",
    "FOXO3": "BCL2L11 CDKN1B CCNG2 GADD45A SOD2 CAT FBXO32 BNIP3 TXNIP RBL2 PIK3IP1 SESN3",
    "TP53": "CDKN1A MDM2 BAX BBC3 PMAIP1 GADD45A SESN1 DDB2 RRM2B TP53I3 ZMAT3 -BIRC5",
    "STAT1": "IRF1 GBP1 GBP2 CXCL9 CXCL10 TAP1 PSMB9 IDO1 CIITA ICAM1 SOCS1 IFIT3",
    "STAT3": "SOCS3 BCL3 PIM1 JUNB CEBPD MCL1 BCL2L1 HAMP FGG LBP SBNO2 BIRC5",
    "STAT5A": "CISH SOCS2 PIM1 PIM2 IL2RA CSN2 OSM BCL2 CCND2 IGF1 -BCL6",
    "TCF7L2": "AXIN2 LGR5 MYC CCND1 NKD1 RNF43 ZNRF3 ASCL2 SP5 EPHB2 EPHB3 TNFRSF19",
    "LEF1": "AXIN2 DKK1 NOTUM TCF7 APCDD1 MITF NRCAM BAMBI WIF1 CCND1 MMP7 -CDH1",
}
UNREGULATED = """
ACTB GAPDH B2M HPRT1 TBP PPIA GUSB PGK1 SDHA YWHAZ UBC TUBB TUBA1B HMBS ALAS1 POLR2A PSMB2 PSMB4
RAB7A REEP5 SNRPD3 VCP VPS29 CHMP2A EMC7 GPI CANX CALR ARF1 ARF3 AP2M1 COPB1 COPA CLTC SEC61A1
SRP14 SSR2 TOMM20 VDAC1 VDAC2 COX4I1 COX5A NDUFA1 NDUFB4 UQCRC1 CYC1 MDH1 MDH2 IDH3B CS ACO2 FH
PSMA1 PSMC2 PSMD2 UBE2D2 UBE2L3 SUMO2 NEDD8 SKP1 CUL1 RBX1 HNRNPK HNRNPU SF3B1 U2AF1 PRPF8 DDX5
EEF2 EIF3A RPL4 RPL8 RPL27 RPS3 RPS13 RPS18 CFL1 PFN1 CAPZB ARPC2 MYL6 DYNLL1 DCTN2 KIF5B LAMP1
"""
ACTIVITIES = {
    "EGF": {"ELK1": 4.5, "FOS": 3.5, "CREB1": 3, "MYC": 3.5, "FOXO3": -3.5, "STAT3": 3.5},
    "WNT3A": {"TCF7L2": 4, "LEF1": 3.5, "MYC": 3},
}
PERTURBATIONS = {
    "EGF 1 h": ACTIVITIES["EGF"],
    "EGF 4 h": {"ELK1": 2, "FOS": 4, "MYC": 4, "FOXO3": -3, "STAT3": 2},
    "EGFR inhibitor": {"ELK1": -4, "FOS": -3, "CREB1": -2, "MYC": -3, "FOXO3": 3},
    "FZD1 overexpression": ACTIVITIES["WNT3A"],
    "FZD1 knockout": {"TCF7L2": -3, "LEF1": -4, "MYC": -2},
    "FZD1 agonist": {"TCF7L2": 4, "LEF1": 4, "MYC": 2},
    "TGFA 1 h": {"ELK1": 4, "FOS": 3, "CREB1": 3, "MYC": 3, "FOXO3": -3, "STAT3": 3},
    "EGF 30 min": {"ELK1": 5, "FOS": 3, "CREB1": 4, "MYC": 3, "FOXO3": -4, "STAT3": 4},
    "FZD1 knockdown": {"TCF7L2": -4, "LEF1": -3, "MYC": -3},
    "IGF1 2 h": {"FOXO3": -4, "TP53": -2, "ELK1": 1},
    "IL6 1 h": {"STAT3": 5, "STAT1": 2},
    "JAK2 inhibitor": {"STAT5A": -4, "STAT3": -3},
    "MYC knockdown": {"MYC": -5},
    "PTEN overexpression": {"FOXO3": 4, "TP53": 1},
    "STAT1 knockout": {"STAT1": -5},
    "doxorubicin 24 h": {"TP53": 5, "MYC": -2},
}


def simulated(weights, activities, seed):
    values = weights @ pd.DataFrame(activities).reindex(weights.columns).fillna(0)
    return values + np.random.default_rng(seed).normal(size=values.shape)


def main():
    rows = [
        (regulator, target.lstrip("-"), -1 if target[0] == "-" else 1)
        for regulator, targets in TARGETS.items()
        for target in targets.split()
    ]
    regulons = pd.DataFrame(rows, columns=["regulator", "target", "weight"])
    example.REGULONS.write_text(HEADING + regulons.to_csv(sep="\t", index=False))

    weights = regulons.pivot(index="target", columns="regulator", values="weight")
    weights = weights.reindex(sorted({*weights.index, *UNREGULATED.split()})).fillna(0)
    table = simulated(weights, ACTIVITIES, 0).round(2).to_csv(sep="\t", index_label="gene")
    example.CONTRASTS.write_text(
        f"{HEADING}# Simulated t statistics, treated against control.\n{table}"
    )
    lines = [
        "\t".join([f"{title} {way}", "simulated", *values.index[sign * values > 1.5]]) + "\n"
        for title, values in simulated(weights, PERTURBATIONS, 1).items()
        for way, sign in (("up", 1), ("down", -1))
    ]
    example.RESPONSES.write_text(HEADING + "".join(lines))


if __name__ == "__main__":
    main()
