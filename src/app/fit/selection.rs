//! Which of some pieces are fitted together.

use crate::app::document::Piece;

/// The meshes among some pieces, without those that would make a volume larger than what is seen. Each rule is skipped if
/// it would leave nothing.
pub fn meshes_to_fit<'a>(pieces: impl Iterator<Item = Piece<'a>>) -> Vec<Piece<'a>> {
    let mut meshes = Vec::from_iter(pieces.filter(|piece| piece.placed.is_some()));
    prefer(&mut meshes, |piece| piece.is_drawn);
    // In a model that is hidden as a whole, no part is drawn.
    prefer(&mut meshes, |piece| !is_hidden_part(piece));
    // Files hide a node by scaling it to nothing, which leaves a point that may be anywhere.
    prefer(&mut meshes, |piece| piece.placed.is_some_and(|placed| placed.surface.has_extent));
    meshes
}

/// Whether a piece would stay hidden if its whole model were shown.
pub fn is_hidden_part(piece: &Piece) -> bool {
    piece.part.is_some_and(|part| part.hidden) || piece.is_hidden_by_file()
}

fn prefer(pieces: &mut Vec<Piece>, is_wanted: impl Fn(&Piece) -> bool) {
    if pieces.iter().any(&is_wanted) {
        pieces.retain(is_wanted);
    }
}
