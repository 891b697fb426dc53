// dice-picture png|pdf: reads a chart as SVG on standard input, and writes it to standard output.
#include <cairo-pdf.h>
#include <librsvg/rsvg.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <stdnoreturn.h>
#include <string.h>

static const double PIXELS_PER_UNIT = 2; // sharp on dense screens
static const double POINTS_PER_UNIT = 0.75;
static const double MOST_PIXELS = 32000; // on a side, for Cairo

static noreturn void give_up(const char *reason) {
    fprintf(stderr, "dice-picture: %s\n", reason);
    exit(EXIT_FAILURE);
}

static void require(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) give_up(cairo_status_to_string(status));
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned length) {
    return fwrite(bytes, 1, length, file) == length ? CAIRO_STATUS_SUCCESS
                                                    : CAIRO_STATUS_WRITE_ERROR;
}

static RsvgHandle *read_chart(void) {
    GByteArray *svg = g_byte_array_new();
    guint8 piece[BUFSIZ];
    for (size_t length; (length = fread(piece, 1, sizeof(piece), stdin));)
        g_byte_array_append(svg, piece, (guint)length);
    if (ferror(stdin) || !svg->len) give_up("cannot read an SVG on standard input");
    GError *error = NULL;
    RsvgHandle *chart = rsvg_handle_new_from_data(svg->data, svg->len, &error);
    if (!chart) give_up(error->message);
    g_byte_array_unref(svg);
    return chart;
}

int main(int count, char **arguments) {
    bool is_pdf = count == 2 && !strcmp(arguments[1], "pdf");
    if (!is_pdf && (count != 2 || strcmp(arguments[1], "png") != 0))
        give_up("usage: dice-picture png|pdf < chart.svg");
    RsvgHandle *chart = read_chart();
    double width = 0, height = 0;
    if (!rsvg_handle_get_intrinsic_size_in_pixels(chart, &width, &height))
        give_up("the SVG has no size");
    double scale =
        is_pdf ? POINTS_PER_UNIT : fmin(PIXELS_PER_UNIT, MOST_PIXELS / fmax(width, height));
    RsvgRectangle page = {0, 0, ceil(width * scale), ceil(height * scale)};
    cairo_surface_t *surface =
        is_pdf ? cairo_pdf_surface_create_for_stream(write_bytes, stdout, page.width, page.height)
               : cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)page.width, (int)page.height);
    cairo_t *pen = cairo_create(surface);
    cairo_set_source_rgb(pen, 1, 1, 1);
    cairo_paint(pen);
    GError *error = NULL;
    if (!rsvg_handle_render_document(chart, pen, &page, &error)) give_up(error->message);
    cairo_destroy(pen);
    if (!is_pdf) require(cairo_surface_write_to_png_stream(surface, write_bytes, stdout));
    cairo_surface_finish(surface);
    require(cairo_surface_status(surface));
    cairo_surface_destroy(surface);
    g_object_unref(chart);
    if (fflush(stdout)) give_up("cannot write the picture");
    // Fontconfig never frees its caches, which a leak checker would report at an ordinary exit.
    _Exit(EXIT_SUCCESS);
}
