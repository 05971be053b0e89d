import java.util.Locale;

/** Prints the spelling that is chosen for each of the JDK's locales. */
public final class EveryLocale {
    private EveryLocale() {}

    public static void main(String[] args) {
        for (Locale locale : Locale.getAvailableLocales()) {
            Locale.setDefault(locale);
            System.out.println(locale + " " + TimestampSpelling.choose());
        }
    }
}
