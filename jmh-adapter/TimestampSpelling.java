import java.io.IOException;
import java.nio.charset.Charset;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.text.ParsePosition;

/**
 * Finds a way to write a fractional number, without a comma, that this JVM reads correctly in its
 * default locale and charset, as JMH's perfnorm reads timestamps. The build embeds this source in
 * xperf-shim, which runs it with the options of JMH's own JVM.
 */
public final class TimestampSpelling {
    private TimestampSpelling() {}

    public static void main(String[] args) throws IOException {
        String answer = "\nspelling=" + choose() + "\n";
        System.out.write(answer.getBytes(Charset.defaultCharset()));
        System.out.flush();
    }

    /** Returns "point", what stands for "E-" in the locale, or "whole" if neither works. */
    static String choose() {
        NumberFormat format = NumberFormat.getInstance();
        if (reads(format, "12.345000000")) {
            return "point";
        }
        if (format instanceof DecimalFormat) {
            DecimalFormat decimal = (DecimalFormat) format;
            DecimalFormatSymbols symbols = decimal.getDecimalFormatSymbols();
            String[] signs = {String.valueOf(symbols.getMinusSign()), decimal.getNegativePrefix()};
            for (String sign : signs) {
                String exponent = symbols.getExponentSeparator() + sign;
                if (reads(format, "12345000000" + exponent + "9")) {
                    return exponent;
                }
            }
        }
        return "whole";
    }

    private static boolean reads(NumberFormat format, String text) {
        Charset charset = Charset.defaultCharset();
        String fromFile = new String(text.getBytes(charset), charset);
        Number number = format.parse(fromFile, new ParsePosition(0));
        return number != null && number.doubleValue() == 12.345;
    }
}
