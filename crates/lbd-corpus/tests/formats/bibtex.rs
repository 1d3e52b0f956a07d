use serde_json::json;

use crate::{assert_fields, papers, read, titles};

#[test]
fn an_entry_may_be_laid_out_in_any_way() {
    let clean = papers("@article{ray,\n  title = {Cod},\n  year = {1990},\n}\n");
    assert_fields(&clean[0], json!({"citation_key": "ray", "title": "Cod", "year": 1990}));
    let variants = [
        "@article{\nray,\ntitle = {Cod},\nyear = 1990\n}",
        "@article{ray,title={Cod},year=1990}",
        "@article{ray, title =\n{Cod}, year = 1990}",
        "Exported today\n\n@ARTICLE {ray, TITLE = \"Cod\", Year = \"1990\"}",
        "% a comment\n@comment{not a paper}\n@string{c = {Co}}\n@article(ray,\n % note = {x},\n title = c # \"d\", year = 1990, month = jan)",
    ];
    variants.iter().for_each(|text| assert_eq!(papers(text), clean, "{text}"));
    assert_eq!(titles(&papers("@misc{a,title={Cod}} @misc{b,title={Eel}}")), ["Cod", "Eel"]);
}

#[test]
fn a_bad_entry_spoils_only_itself() {
    let (papers, problems) = read(
        "@misc{a, title = {Open,\n year = 1990}\n@misc{b, title = {Cod}}\n@misc{c, title = {Shut}},\n year = 1990}\n@misc{d, title {x}}\n@misc{b, title = {Eel}}",
    );
    assert_eq!(titles(&papers), ["Cod", "Eel"]);
    assert_eq!(
        problems.iter().map(|problem| &problem[..8]).collect::<Vec<_>>(),
        ["input:1:", "input:4:", "input:6:"]
    );
}

#[test]
fn names_latex_and_preprint_ids_are_read() {
    let text = r#"@misc{k, title = {{DNA} in $\beta$ cells at 5%}, author = {M{\"u}ller, A. and {Sea and Sky Group} and others},
        eprint = {2101.00001v2}, doi = {10.5555/a\_b}, pages = {1--9}}"#;
    let expected = json!({"title": "DNA in β cells at 5%", "authors": ["Müller, A.", "Sea and Sky Group"], "arxiv": "2101.00001", "doi": "10.5555/a_b", "pages": "1-9"});
    assert_fields(&papers(text)[0], expected);
}

#[test]
fn macros_cannot_grow_without_bound() {
    let doubling: String =
        (0..60).map(|step| format!("@string{{m{} = m{step} # m{step}}}\n", step + 1)).collect();
    let (papers, _) =
        read(format!("@string{{m0 = {{ha}}}}\n{doubling}@string{{x = x}}\n@misc{{k, title = m60 # x}}"));
    assert!(papers[0].title.len() < 1 << 20);
}
