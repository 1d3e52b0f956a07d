use lbd::nn::{Bert, Mode, ModelFiles, Weights};

use crate::{Desk, column};

/// In the folder `tiny`.
pub fn write_tiny_encoder(desk: &Desk) {
    desk.write("tiny/config.json", r#"{"vocab_size": 7, "hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}"#);
    desk.write("tiny/vocab.txt", "[UNK]\n[CLS]\n[SEP]\nfish\noil\ncold\nhands\n");
    let weights = Weights::random(1, Mode::Train);
    Bert::new(&ModelFiles::in_folder(desk.path("tiny")).bert_config().unwrap(), &weights).unwrap();
    weights.save(&desk.path("tiny/model.safetensors")).unwrap();
}

#[test]
fn a_model_in_a_folder_serves_both_modes() {
    let desk = Desk::new();
    desk.add("id,title\na,fish oil\nb,cold hands\nc,oil\n");
    write_tiny_encoder(&desk);
    for mode in ["semantic", "hybrid"] {
        let hits = &desk.json(&["search", "Cold hands", "--mode", mode, "--model", "tiny"])["hits"];
        assert_eq!((column(hits, "id").len(), column(hits, "id")[0]), (3, "b"));
        assert!((hits[0]["score"].as_f64().unwrap() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn offline_with_no_model_the_error_says_what_to_fetch_and_where_to_put_it() {
    let desk = Desk::with_sample();
    let error = desk.error(&["search", "fish", "--mode", "hybrid"]);
    assert!(
        error.contains("all-MiniLM-L6-v2/resolve/") && error.contains("models--sentence-transformers"),
        "{error}"
    );
}
