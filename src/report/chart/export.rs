//! SVG to PNG and PDF.

use anyhow::{Context, Result, anyhow};
use krilla::{
    Document, SerializeSettings,
    configure::{ConfigurationBuilder, PdfVersion},
    geom::Size,
    page::PageSettings,
};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::usvg::{Options, Tree};
use tiny_skia::{Color, Pixmap, Transform};

use super::{fonts::fonts_for, size::UNITS_PER_INCH};

const POINTS_PER_INCH: f32 = 72.0;
const METRES_PER_INCH: f32 = 0.0254;
const MOST_PIXELS: f32 = 40e6;

fn parse(svg: &str) -> Result<Tree> {
    let options =
        Options { dpi: UNITS_PER_INCH as f32, fontdb: fonts_for(svg), ..Options::default() };
    Ok(Tree::from_str(svg, &options)?)
}

/// On white, and scaled down if it would have more than [`MOST_PIXELS`].
fn rasterise(tree: &Tree, is_for_print: bool) -> Result<Vec<u8>> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = (MOST_PIXELS / (width * height)).sqrt().min(1.0);
    let mut pixels = Pixmap::new((width * scale).round() as u32, (height * scale).round() as u32)
        .context("the picture has no size")?;
    pixels.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(match is_for_print {
        true => png::Compression::Balanced,
        false => png::Compression::Fast,
    });
    // With its resolution, a picture lands in a document at its true size.
    let ppu = (scale * UNITS_PER_INCH as f32 / METRES_PER_INCH).round() as u32;
    let resolution = png::PixelDimensions { xppu: ppu, yppu: ppu, unit: png::Unit::Meter };
    encoder.set_pixel_dims(is_for_print.then_some(resolution));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data())?;
    writer.finish()?;
    Ok(file)
}

/// An SVG drawing as a PNG file.
pub fn png_of(svg: &str) -> Result<Vec<u8>> {
    rasterise(&parse(svg)?, false)
}

/// A PDF with one page for each drawing.
pub fn pdf_of(pages: impl IntoIterator<Item = String>) -> Result<Vec<u8>> {
    bind(pages.into_iter().map(|svg| parse(&svg)))
}

pub(crate) fn png_and_pdf(svg: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let tree = parse(svg)?;
    Ok((rasterise(&tree, true)?, bind([Ok(tree)])?))
}

fn bind(pages: impl IntoIterator<Item = Result<Tree>>) -> Result<Vec<u8>> {
    // pdfLaTeX warns of any later version.
    let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf15).finish();
    let configuration = configuration.map_err(|error| anyhow!("cannot write a PDF: {error:?}"))?;
    let mut document =
        Document::new_with(SerializeSettings { configuration, ..SerializeSettings::default() });
    for tree in pages {
        let (tree, points) = (tree?, |units: f32| units * POINTS_PER_INCH / UNITS_PER_INCH as f32);
        let size = Size::from_wh(points(tree.size().width()), points(tree.size().height()))
            .context("no size")?;
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        surface.draw_svg(&tree, size, SvgSettings::default()).context("cannot draw it as PDF")?;
        surface.finish();
        page.finish();
    }
    document.finish().map_err(|error| anyhow!("cannot write a PDF: {error:?}"))
}
