import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Field, Form } from '../ui/form';
import { Notice } from '../ui/states';
import { Logo } from './logo';
import { isUnauthorised, signInWith } from './session';

export function SignIn({ reason }: { reason: string | null }): ReactNode {
  const [token, setToken] = useState('');
  const attempt = useMutation({
    mutationFn: () =>
      signInWith(token.trim()).catch((error: unknown) => {
        throw isUnauthorised(error) ? new Error("That is not this gateway's token.") : error;
      }),
  });
  return (
    <main className="sign-in">
      <title>Sign in · Echelon</title>
      <Logo size={36} />
      <h1>Sign in to Echelon</h1>
      <div className="card stack">
        {reason && <Notice tone="warning">{reason}</Notice>}
        <p className="muted">This command prints a link that signs you in:</p>
        <pre className="code">echelon dashboard</pre>
        <Form action={attempt} onSubmit={attempt.mutate}>
          <Field
            label="Or paste the token"
            hint="A named token, ECHELON_TOKEN, or the token file in the data folder."
          >
            <input
              type="password"
              required
              autoFocus
              autoComplete="current-password"
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          </Field>
          <button className="button primary">Sign in</button>
        </Form>
      </div>
    </main>
  );
}
