"""Make this study the reference: its scores, their report and the executed notebooks."""

PUBLISH = command("publish", results=RESULTS, reference="data/reference")


# It declares no output, because Snakemake would first delete those files, which are committed.
rule publish:
    localrule: True
    input:
        files_of(*STAGE_FILES),
    params:
        scores="data/reference",
        sources=rules.reference.params.sources,
        notebooks=rules.reference.params.notebooks,
    log:
        f"{RESULTS}/logs/publish.log",
    message:
        "Publishing {RESULTS} to data/reference, figures/reference and notebooks"
    shell:
        "{PUBLISH}\n" + rules.reference.rule.shellcmd
