package robint.melt;

import de.uni_mannheim.informatik.dws.melt.matching_jena.MatcherPipelineYAAAJena;
import de.uni_mannheim.informatik.dws.melt.matching_jena.MatcherYAAAJena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** MELT's Jena-typed pipeline, with its stages given as arguments. */
final class Pipeline extends MatcherPipelineYAAAJena {
    Pipeline(MatcherYAAAJena... stages) {
        matchers.addAll(Arrays.asList(stages));
    }

    @Override
    protected List<MatcherYAAAJena> initializeMatchers() {
        return new ArrayList<>();
    }
}
