"""Operations that select or move elements."""
