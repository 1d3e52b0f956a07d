//! Models in folders, in the cache, and on a hub that is served here.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};

use lbd_core::Silent;
use lbd_nn::{Bert, Error, Hub, MINI_LM, Mode, ModelFiles, Result, Weights};

const CONFIG: &str = r#"{"vocab_size": 8, "hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 4}"#;
const COMMIT: &str = "0123456789012345678901234567890123456789";

/// In SciBERT's layout.
fn write_model(folder: &Path) {
    fs::write(folder.join("config.json"), CONFIG).unwrap();
    fs::write(folder.join("vocab.txt"), "[UNK]\n[CLS]\n[SEP]\nfish\noil\n##s\n").unwrap();
    let weights = Weights::random(1, Mode::Train);
    Bert::new(&ModelFiles::in_folder(folder).bert_config().unwrap(), &weights).unwrap();
    let old = |name: String| {
        format!("bert.{name}").replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
    };
    let tensors =
        weights.trained().into_iter().map(|(name, weight)| (old(name), weight.into_inner())).collect();
    lbd_nn::candle::safetensors::save(&tensors, folder.join("model.safetensors")).unwrap();
}

fn load(files: &ModelFiles<'_>) -> Result<()> {
    Bert::new(&files.bert_config()?, &files.weights(Mode::Int8)?)?;
    files.tokenizer().map(drop)
}

#[test]
fn an_older_layout_loads_and_its_tokens_keep_their_bytes() {
    let folder = tempfile::tempdir().unwrap();
    write_model(folder.path());
    let files = ModelFiles::in_folder(folder.path());
    load(&files).unwrap();
    let id = files.id().unwrap();
    fs::write(folder.path().join("config.json"), CONFIG.replace('1', "0")).unwrap();
    assert_ne!(files.id().unwrap(), id);
    let found = files.tokenizer().unwrap().truncating(5).unwrap().encode("Físh oils and more").unwrap();
    assert_eq!((found.ids, found.spans), (vec![1, 3, 4, 5, 2], vec![0..0, 0..5, 6..9, 9..10, 0..0]));
}

#[test]
fn a_damaged_or_unsupported_model_is_an_error_that_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    write_model(folder.path());
    let whole = fs::read(folder.path().join("model.safetensors")).unwrap();
    let cases = [
        ("model.safetensors", whole[..whole.len() - 1].to_vec(), "model.safetensors is damaged"),
        ("model.safetensors", Vec::new(), "model.safetensors is damaged"),
        ("model.safetensors", [&whole[..whole.len() - 4], &[0xff; 4]].concat(), "not finite"),
        ("config.json", b"<html>".to_vec(), "config.json is damaged"),
        (
            "config.json",
            CONFIG.replace('8', "9").into(),
            "no embeddings.word_embeddings.weight of the shape [9, 4]",
        ),
        ("config.json", CONFIG.replace('2', "0").into(), "multiple of num_attention_heads"),
        ("config.json", br#"{"model_type": "gpt2"}"#.to_vec(), "\"gpt2\" is not supported"),
        ("vocab.txt", Vec::new(), "vocab.txt is damaged"),
    ];
    for (file, content, cause) in cases {
        write_model(folder.path());
        fs::write(folder.path().join(file), content).unwrap();
        let error = load(&ModelFiles::in_folder(folder.path())).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Serves the model "lab/tiny". Its weights break off the first time, and it notes each path that is asked for.
fn serve(folder: &Path, cache: &Path) -> (Hub, Arc<Mutex<Vec<String>>>) {
    let (listener, folder, asked) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_owned(), Arc::new(Mutex::new(Vec::new())));
    let hub = Hub {
        cache: cache.into(),
        endpoint: format!("http://{}", listener.local_addr().unwrap()),
        is_offline: false,
    };
    let noted = Arc::clone(&asked);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = Vec::from_iter(
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
            );
            let (path, mut asked) = (head[0].split(' ').nth(1).unwrap().to_owned(), noted.lock().unwrap());
            let body = fs::read(folder.join(path.rsplit('/').next().unwrap()))
                .ok()
                .filter(|_| path.starts_with("/lab/tiny/"));
            let (status, body) = body.map_or((404, Vec::new()), |body| (200, body));
            let is_cut = path.ends_with("safetensors") && !asked.contains(&path);
            let reply = format!(
                "HTTP/1.1 {status} X\r\nconnection: close\r\nx-repo-commit: {COMMIT}\r\ncontent-length: {}\r\n\r\n",
                body.len()
            );
            asked.push(path);
            _ = stream.write_all(&[reply.as_bytes(), &body[..body.len() - usize::from(is_cut)]].concat());
        }
    });
    (hub, asked)
}

#[test]
fn a_download_lands_whole_or_not_at_all_and_is_made_once() {
    let [folder, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    write_model(folder.path());
    let (hub, asked) = serve(folder.path(), cache.path());
    let (fetch, kept) = (|| load(&hub.model("lab/tiny", &Silent)?), cache.path().join("models--lab--tiny"));
    assert!(fetch().unwrap_err().to_string().contains("its download failed"));
    assert_eq!(fs::read_dir(kept.join("snapshots").join(COMMIT)).unwrap().count(), 1);
    fetch().unwrap();
    asked.lock().unwrap().clear();
    fetch().unwrap();
    assert_eq!(
        (asked.lock().unwrap().len(), fs::read_to_string(kept.join("refs/main")).unwrap().as_str()),
        (0, COMMIT)
    );
    for name in ["lab/other", "../tiny", "lab/tiny@..", "/no/folder", ""] {
        assert!(matches!(hub.model(name, &Silent), Err(Error::UnknownModel { .. })), "{name}");
    }
}

#[test]
fn other_weights_than_those_of_a_pinned_commit_are_not_kept() {
    let [folder, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    write_model(folder.path());
    let (hub, _) = serve(folder.path(), cache.path());
    let pinned = hub.model(MINI_LM, &Silent).unwrap().name().replace(MINI_LM, "lab/tiny");
    let files = hub.model(&pinned, &Silent).unwrap();
    // The first download breaks off.
    let errors = [(); 3].map(|()| files.weights(Mode::Int8).map(drop).unwrap_err().to_string());
    assert!(errors[1..].iter().all(|error| error.contains("its SHA-256 is")), "{errors:?}");
}

#[test]
fn offline_the_error_says_what_to_fetch_and_where_to_put_it() {
    let [folder, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    write_model(folder.path());
    let (hub, asked) = serve(folder.path(), cache.path());
    let hub = Hub { is_offline: true, ..hub };
    for name in [MINI_LM, "lab/tiny"] {
        while let Err(error) = load(&hub.model(name, &Silent).unwrap()) {
            let Error::Unavailable { file, address, path, .. } = error else { panic!("{error}") };
            assert!(address.contains("/main/") != (name == MINI_LM));
            let file = file.replace("tokenizer.json", "vocab.txt");
            fs::create_dir_all(&path).unwrap();
            fs::copy(folder.path().join(&file), path.join(file)).unwrap();
        }
    }
    assert!(asked.lock().unwrap().is_empty());
}
