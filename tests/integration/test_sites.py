"""Phosphosites in a lab: known ones, measured ones, and where they meet."""

from tests.labs import write

SIGNOR = (
    "ENTITYA\tTYPEA\tIDA\tENTITYB\tTYPEB\tIDB\tEFFECT\tMECHANISM\tRESIDUE\tSEQUENCE\tDIRECT\n"
    "AKT1\tprotein\tP31749\tGSK3B\tprotein\tP49841\tdown-regulates\tphosphorylation"
    "\tSer9\tSGRPRTTSFAESCKP\tt\n"
)
MOUSE = (
    "site,EGF_5min_rep1,EGF_5min_rep2\n"
    "P49841;S21;SGRARTTSFAESCKP,2,1\nP49841;Y216;RGEPNVSYICSRYYR,-1,-2\n"
    "P31749;S9;AAAAAAASAAAAAAA,0,0.5\n"
)
MEASURED = (
    "MATCH (:Experiment {organism: $organism})-[m:MEASURED_SITE]->(s:Site) "
    "OPTIONAL MATCH (:Protein)-[known:HAS_SITE]->(s) "
    "RETURN m.given, s.id, s.position, s.window, known.effect, m.value ORDER BY s.id"
)


def test_a_measured_site_meets_the_known_one_of_another_number(bench):
    def measured():
        found = bench.bob.query(MEASURED, organism=bench.name)
        return found.astype(object).where(found.notna(), None).to_numpy().tolist()

    bench.load(bench.alice, "sites", "known.tsv", SIGNOR)
    bench.load(bench.bob, "experiment", "mouse.csv", MOUSE, cell_type="liver")
    assert measured() == [
        ["P31749_S9", "P31749_S9", 9, "AAAAAAASAAAAAAA", None, 0.25],
        ["P49841_S21", "P49841_S9", 9, "SGRPRTTSFAESCKP", -1, 1.5],
        ["P49841_Y216", "P49841_Y216", 216, "RGEPNVSYICSRYYR", None, -1.5],
    ]
    bench.alice.delete_dataset("sites", "known", organism=bench.name)
    assert measured()[1] == ["P49841_S21", "P49841_S9", 9, "SGRPRTTSFAESCKP", None, 1.5]
    bench.bob.delete_dataset("experiment", "mouse", organism=bench.name)
    assert bench.bob.query("MATCH (s:Site {organism: $o}) RETURN s.id", o=bench.name).empty


def test_a_file_that_is_given_as_the_background_is_not_cut(bench, tmp_path):
    screen = write(tmp_path, "screen.csv", "gene,logFC,FDR\nS,2,0.01\nT,0,0.9\nA,-1,0.5")
    assert list(bench.bob.read_list(screen)["proteins"]) == ["S"]
    assert list(bench.bob.read_list(screen, role="background")["proteins"]) == ["S", "T", "A"]
