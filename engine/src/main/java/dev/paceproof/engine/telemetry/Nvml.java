package dev.paceproof.engine.telemetry;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalDouble;

/** The energy counter of NVIDIA's management library, which devices have from Volta on. {@code nvidia-smi} does not show it. */
final class Nvml {
    private static final class OfThisHost {
        static final Optional<Nvml> LOADED = load("libnvidia-ml.so.1");
    }

    private final MethodHandle handleByUuid;
    private final MethodHandle totalEnergy;

    private Nvml(MethodHandle handleByUuid, MethodHandle totalEnergy) {
        this.handleByUuid = handleByUuid;
        this.totalEnergy = totalEnergy;
    }

    static Optional<Nvml> ofThisHost() {
        return OfThisHost.LOADED;
    }

    /** Nothing where the library is missing, or its driver does not answer. */
    @SuppressWarnings("restricted")
    static Optional<Nvml> load(String library) {
        try {
            SymbolLookup symbols = SymbolLookup.libraryLookup(library, Arena.global());
            Linker linker = Linker.nativeLinker();
            FunctionDescriptor twoPointers =
                    FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS);
            Nvml nvml = new Nvml(
                    linker.downcallHandle(symbols.findOrThrow("nvmlDeviceGetHandleByUUID"), twoPointers),
                    linker.downcallHandle(symbols.findOrThrow("nvmlDeviceGetTotalEnergyConsumption"), twoPointers));
            return succeeds(linker.downcallHandle(
                            symbols.findOrThrow("nvmlInit_v2"), FunctionDescriptor.of(ValueLayout.JAVA_INT)))
                    ? Optional.of(nvml)
                    : Optional.empty();
        } catch (IllegalArgumentException | NoSuchElementException e) {
            return Optional.empty();
        }
    }

    /** Since the driver was loaded. */
    OptionalDouble joules(String uuid) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment device = arena.allocate(ValueLayout.ADDRESS);
            MemorySegment millijoules = arena.allocate(ValueLayout.JAVA_LONG);
            return succeeds(handleByUuid, arena.allocateFrom(uuid), device)
                            && succeeds(totalEnergy, device.get(ValueLayout.ADDRESS, 0), millijoules)
                    ? OptionalDouble.of(millijoules.get(ValueLayout.JAVA_LONG, 0) / 1e3)
                    : OptionalDouble.empty();
        }
    }

    private static boolean succeeds(MethodHandle function, Object... arguments) {
        try {
            return (int) function.invokeWithArguments(arguments) == 0;
        } catch (Throwable e) {
            throw new IllegalStateException("NVML could not be called.", e);
        }
    }
}
