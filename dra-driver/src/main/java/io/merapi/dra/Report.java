package io.merapi.dra;

import io.merapi.dra.offer.Offer;
import io.merapi.dra.offer.Uses;
import io.merapi.gpu.node.NodeSurvey;

/** What one survey has found, and the offer that follows from it. */
record Report(NodeSurvey survey, Uses uses, Offer offer) {}
