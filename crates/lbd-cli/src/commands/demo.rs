use anyhow::Result;
pub fn run(_: super::Context) -> Result<()> {
    Ok(())
}
