import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Provider;

/** Where algorithms come from: the one provider that the worker was started with, or else the JDK's own. */
final class Providers {
    static final String JAR = System.getProperty("provider.jar");
    private static Provider chosen;

    private Providers() { }

    interface OfAny<T> {
        T get(String name) throws GeneralSecurityException;
    }

    interface OfOne<T> {
        T get(String name, Provider provider) throws GeneralSecurityException;
    }

    /** Null for the JDK's own. */
    static Provider chosen() {
        if (chosen == null && JAR != null) {
            try {
                ClassLoader loader = new URLClassLoader(new URL[] {Path.of(JAR).toUri().toURL()});
                chosen = (Provider) loader.loadClass(System.getProperty("provider.class")).getConstructor()
                        .newInstance();
            } catch (MalformedURLException | ReflectiveOperationException | LinkageError unloadable) {
                Throwable cause = unloadable.getCause() == null ? unloadable : unloadable.getCause();
                throw new UnsupportedOperationException("its jar cannot be loaded: " + cause, unloadable);
            }
        }
        return chosen;
    }

    static boolean is(String name) {
        return chosen() != null && name.equals(chosen().getName());
    }

    /** Never falls back on the JDK, whose code would then be timed under a provider's name. */
    static <T> T get(String name, OfAny<T> any, OfOne<T> one) throws GeneralSecurityException {
        return chosen() == null ? any.get(name) : one.get(name, chosen());
    }
}
