package dev.lru.sample.cover;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.Arc2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import javax.imageio.ImageIO;

/** Paints a grid of shapes, the same for the same id. It draws no text, so it needs neither fonts nor a display. */
final class CoverPainter {

    private static final int[] WIDTHS = {120, 120, 180, 240, 360, 600};

    private static final int[][] PALETTES = {
        {0x17394a, 0x2a8c82, 0xe9c46a, 0xf6efe0},
        {0x5b2333, 0xd1603d, 0xf0b67f, 0xf7ede2},
        {0x22304f, 0x4f74b3, 0xf2a65a, 0xeef1f7},
        {0x2c4531, 0x7a9e5f, 0xd9b44a, 0xf3f0df},
        {0x35294a, 0x8a6bb0, 0xe88d8d, 0xf8eef0}
    };

    /** Each fills or fits the unit square. */
    private static final List<Shape> TILES = List.of(
            new Ellipse2D.Double(0.15, 0.15, 0.7, 0.7),
            new Arc2D.Double(-1, 0, 2, 2, 0, 90, Arc2D.PIE),
            new Arc2D.Double(0, -1, 2, 2, 180, 90, Arc2D.PIE),
            new Arc2D.Double(0, 0.5, 1, 1, 0, 180, Arc2D.PIE));

    private static final Shape SQUARE = new Rectangle2D.Double(0, 0, 1, 1);

    private CoverPainter() {}

    static byte[] png(long id) throws IOException {
        SplittableRandom random = new SplittableRandom(id);
        int width = WIDTHS[random.nextInt(WIDTHS.length)];
        int[] palette = PALETTES[random.nextInt(PALETTES.length)];
        int columns = random.nextBoolean() ? 2 : 4;
        int rows = columns * 3 / 2;
        int tileSize = width / columns;
        BufferedImage image = new BufferedImage(width, rows * tileSize, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        canvas.scale(tileSize, tileSize);
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                paintTile(canvas, palette, random);
                canvas.translate(1, 0);
            }
            canvas.translate(-columns, 1);
        }
        canvas.dispose();
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(image, "png", png);
        return png.toByteArray();
    }

    private static void paintTile(Graphics2D canvas, int[] palette, SplittableRandom random) {
        int ground = random.nextInt(palette.length);
        int figure = (ground + random.nextInt(1, palette.length)) % palette.length;
        canvas.setColor(new Color(palette[ground]));
        canvas.fill(SQUARE);
        canvas.setColor(new Color(palette[figure]));
        canvas.fill(TILES.get(random.nextInt(TILES.size())));
    }
}
