import { Component, type ReactNode, Suspense } from 'react';
import { Failure, Loading } from './states';

/** Keeps a part that is still loading, or has broken, from taking the page with it. */
export class Boundary extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: null };

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <Failure title="This could not be shown" error={error} retry={() => location.reload()} />
    ) : (
      <Suspense fallback={<Loading />}>{this.props.children}</Suspense>
    );
  }
}
