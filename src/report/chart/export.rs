//! SVG to PNG and PDF, with the built-in font and no other.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow};
use krilla::{Document, geom::Size, page::PageSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{Options, Tree, fontdb},
};

use super::canvas::{FONT_FAMILY, UNITS_AN_INCH};

const POINTS_AN_INCH: f32 = 72.0;
const MOST_PIXELS: f32 = 40e6;

static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    fonts.load_font_source(fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
    fonts.set_sans_serif_family(FONT_FAMILY);
    Arc::new(fonts)
});

fn parse(svg: &str) -> Result<Tree> {
    let options =
        Options { dpi: UNITS_AN_INCH as f32, fontdb: FONTS.clone(), ..Options::default() };
    Ok(Tree::from_str(svg, &options)?)
}

/// On white, and scaled down if it would have more than [`MOST_PIXELS`].
fn rasterise(tree: &Tree) -> Result<Vec<u8>> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = (MOST_PIXELS / (width * height)).sqrt().min(1.0);
    let mut pixels = Pixmap::new((width * scale).round() as u32, (height * scale).round() as u32)
        .context("the picture has no size")?;
    pixels.fill(resvg::tiny_skia::Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    let picture = image::RgbaImage::from_raw(pixels.width(), pixels.height(), pixels.take())
        .context("no pixels")?;
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}

pub(crate) fn png_of(svg: &str) -> Result<Vec<u8>> {
    rasterise(&parse(svg)?)
}

pub(super) fn png_and_pdf(svg: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let (tree, dpi) = (parse(svg)?, UNITS_AN_INCH as f32);
    let (width, height) = (tree.size().width(), tree.size().height());
    let size = Size::from_wh(width * POINTS_AN_INCH / dpi, height * POINTS_AN_INCH / dpi)
        .context("no size")?;
    let mut document = Document::new();
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface
        .draw_svg(&tree, size, SvgSettings::default())
        .context("cannot draw the chart as PDF")?;
    surface.finish();
    page.finish();
    Ok((
        rasterise(&tree)?,
        document.finish().map_err(|error| anyhow!("cannot write a PDF: {error:?}"))?,
    ))
}
