package robint.melt;

import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Correspondence;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.DefaultExtensions.MeltExtensions;
import java.util.Map;

/** Converts and copies the extensions of a result for the later stages of a pipeline. */
final class Extensions {
    private Extensions() {}

    /** MELT 3.3 parses every extension as a string, yet casts additional confidences to Double. */
    static void convertConfidencesToDouble(Alignment result) {
        for (Correspondence cell : result) {
            Map<String, Object> extensions = cell.getExtensions();
            if (extensions != null) {
                extensions.replaceAll((key, value) ->
                        key.endsWith(MeltExtensions.ADDITIONAL_CONFIDENCE_SUFFIX.toString())
                                ? Double.valueOf(value.toString()) : value);
            }
        }
    }

    /** Copies the extensions of {@code input}, and of each of its cells that is also in {@code result}. */
    static void copyFromInput(Alignment input, Alignment result) {
        if (input.getExtensions() != null) {
            input.getExtensions().forEach(result::addExtensionValue);
        }
        for (Correspondence cell : result) {
            Correspondence inputCell =
                    input.getCorrespondence(cell.getEntityOne(), cell.getEntityTwo(), cell.getRelation());
            if (inputCell != null && inputCell.getExtensions() != null) {
                inputCell.getExtensions().forEach((key, value) -> {
                    if (cell.getExtensionValue(key) == null) {
                        cell.addExtensionValue(key, value);
                    }
                });
            }
        }
    }
}
